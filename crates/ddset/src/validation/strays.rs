//! Sets aside the instances that fail for a fault in a random fill, which is another bug.

use ddset_grammar::Encoding;
use ddset_io::text::counted;
use ddset_oracle::{Stop, Verdict};

use crate::lab::Lab;
use crate::pattern::Pattern;
use crate::pattern::body::Body;
use crate::syntax::neighbours::alone;

/// More survivors are no accidents of random fills.
const MAX_STRAYS: usize = 5;

/// The instance with each of its new fills in place of the whole fragment, where that is the same kind of construct.
fn controls(body: &Body, text: &[u8]) -> Vec<Vec<u8>> {
    let (syntax, maker) = (&body.syntax, body.maker());
    let Some(example) = maker.example(syntax.parse(&Encoding::decode(text).1)) else { return Vec::new() };
    let (parsed, fragments) = (&example.parsed, &body.family.clauses[example.found.clause].fragments);
    let mut controls = Vec::new();
    for (fragment, &core) in fragments.iter().zip(&example.found.cores) {
        for spot in example.spots(&body.family).iter().filter(|spot| maker.hole(spot).is_some()) {
            let is_alike = |rule| fragment.rule.is_some_and(|wanted| syntax.can_fill(wanted, rule));
            let fill = spot
                .node
                .filter(|&node| parsed.tree.contains(core, node) && parsed.chain(node).any(|(_, rule)| is_alike(rule)));
            let fill = fill.filter(|&node| parsed.words_of(node).len() > 1).map(|node| parsed.lifted(node));
            let control = fill.and_then(|fill| alone(syntax, parsed, core, &fill));
            controls.extend(
                control
                    .filter(|control| body.family.find(syntax, control).is_none())
                    .map(|control| control.text().to_vec()),
            );
        }
    }
    controls
}

/// If each survivor has a fill that fails or is rejected on its own, they all become invalid, and a sentence says so.
pub(super) fn set_aside(
    pattern: &Pattern,
    lab: &mut Lab,
    results: &mut [(Vec<u8>, Verdict)],
) -> Result<Option<String>, Stop> {
    let survivors: Vec<_> = results.iter_mut().filter(|(_, verdict)| *verdict == Verdict::Fail).collect();
    let (Some(body), 1..=MAX_STRAYS) = (pattern.body(), survivors.len()) else { return Ok(None) };
    let mut faulty = Vec::new();
    for (text, _) in &survivors {
        let (controls, known) = (controls(body, text), faulty.len());
        lab.run_all("validate", controls.iter().map(|control| pattern.encoded(control)), |control, verdict| {
            faulty.extend(matches!(verdict, Verdict::Fail | Verdict::Invalid).then(|| control.to_vec()));
        })?;
        if faulty.len() == known {
            return Ok(None);
        }
    }
    let count = counted(survivors.len(), "instance");
    survivors.into_iter().for_each(|(_, verdict)| *verdict = Verdict::Invalid);
    let shortest = faulty.iter().min_by_key(|text| text.len()).map(|text| String::from_utf8_lossy(text.trim_ascii()));
    Ok(shortest.map(|text| {
        format!(
            "Counted as invalid: {count} that failed with a fill that does not pass on its own either, as in: {text}"
        )
    }))
}

//! Shows an expression of the rule set to people.

use crate::rule_set::{Expr, ExprId, RuleSet};

pub(crate) fn display(rule_set: &RuleSet, expr: ExprId) -> String {
    let shown = |inner: &ExprId| match &rule_set[*inner] {
        Expr::Choice(_) => format!("({})", display(rule_set, *inner)),
        Expr::Seq(_) if !matches!(rule_set[expr], Expr::Choice(_)) => format!("({})", display(rule_set, *inner)),
        _ => display(rule_set, *inner),
    };
    let joined = |items: &[ExprId], between: &str| {
        items.iter().map(shown).filter(|text| !text.is_empty()).collect::<Vec<_>>().join(between)
    };
    match &rule_set[expr] {
        Expr::Seq(elements) => joined(elements, " "),
        Expr::Choice(alternatives) => joined(alternatives, " | "),
        Expr::Repeat { body, min, max, .. } => match (min, max) {
            (0, Some(1)) => format!("{}?", shown(body)),
            (0, None) => format!("{}*", shown(body)),
            (1, None) => format!("{}+", shown(body)),
            _ => format!("{}{{{min},{}}}", shown(body), max.map(|max| max.to_string()).unwrap_or_default()),
        },
        Expr::Rule(rule) => rule_set[*rule].name.clone(),
        Expr::AnyTokenBut(_) => "any token".to_owned(),
        Expr::Literal { text, .. } => format!("{text:?}"),
        Expr::Class(class) => {
            let range = |(low, high): (char, char)| {
                if low == high {
                    low.escape_debug().to_string()
                } else {
                    format!("{}-{}", low.escape_debug(), high.escape_debug())
                }
            };
            let more = if class.ranges().count() > 6 { "…" } else { "" };
            format!("[{}{more}]", class.ranges().take(6).map(range).collect::<String>())
        }
        Expr::Look { body, wanted } => format!("{}{}", if *wanted { '&' } else { '!' }, shown(body)),
        Expr::Start => "SOI".to_owned(),
        Expr::End => "EOF".to_owned(),
        Expr::Guard(_) => String::new(),
        Expr::Push(body) => format!("PUSH({})", display(rule_set, *body)),
        Expr::Stack(op) => format!("{op:?}").to_uppercase(),
    }
}

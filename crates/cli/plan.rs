//! Turns the options of a reduction into its plan.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use ddset_grammar::{Grammar, to_text};
use ddset_reducer::{Algorithm, Model, Plan};

use crate::args::PlanArgs;
use crate::console::Console;
use crate::files;

pub(crate) fn plan_of(args: &PlanArgs, grammar: &Grammar, console: &Console) -> Result<Plan> {
    let read_model = |path: &PathBuf| {
        ensure!(args.algorithm.contains(&Algorithm::Gtr), "--model is only for --algorithm gtr");
        let model =
            Model::from_yaml(&to_text(&files::read(path)?)).map_err(|why| anyhow!("{}: {why}", path.display()))?;
        let language = grammar.definition().name();
        if model.language() != language {
            console.warn(format_args!(
                "{} is a model of {}, and the input is {language}",
                path.display(),
                model.language()
            ));
        }
        Ok(Arc::new(model))
    };
    let mut plan = Plan {
        algorithms: args.algorithm.clone(),
        once: args.once,
        unit: args.unit,
        model: args.model.as_ref().map(read_model).transpose()?,
        effort: args.effort,
        keeps_names: args.no_rename,
        keep: args.keep.clone(),
        ..Plan::default()
    };
    plan.ddmin.split_factor = usize::try_from(args.split_factor).unwrap_or(usize::MAX);
    (plan.ddmin.subsets, plan.ddmin.backward) = (!args.no_subsets, args.backward);
    Ok(plan)
}

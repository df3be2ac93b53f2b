//! Builds the model of a language from its definition.

use crate::analysis::shape;
use crate::compiled::Compiled;
use crate::definition::Definition;
use crate::error::Error;
use crate::generate::Hints;
use crate::model::{Model, RuleId};
use crate::notation;

pub(crate) struct Assembled {
    pub(crate) compiled: Compiled,
    pub(crate) start: RuleId,
    pub(crate) hints: Hints,
}

pub(crate) fn assemble(definition: &Definition) -> Result<Assembled, Error> {
    let mut model = Model::default();
    let file = definition.files.first().ok_or_else(|| Error::new("the language has no grammar file"))?;
    notation::pest::lower(&mut model, &definition.files, &definition.rules)?;
    let start = match &definition.start {
        Some(name) => model.find(0, name).ok_or_else(|| Error::new(format!("{} has no rule `{name}`", file.name)))?,
        None => shape::default_start(&model, &model.parts[0])
            .ok_or_else(|| Error::new(format!("{} has no rule", file.name)))?,
    };
    let origins: Vec<usize> = model.rules.iter().map(|rule| rule.origin.1).collect();
    let compiled = Compiled::new(model)
        .map_err(|(rule, why)| Error::at(&file.name, file.text.as_bytes(), origins[rule.index()], &why))?;
    Ok(Assembled { compiled, start, hints: Hints::default() })
}

//! The macros that are part of a language's grammar, as its language file names them.

use serde::{Deserialize, Serialize};

use crate::rule_set::RuleId;
use crate::slip::Slip;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MacroSource {
    case: String,
    call: String,
}

/// The rules that macros are made of.
#[derive(Clone, Copy)]
pub struct MacroForm {
    /// One case of a definition. It defines the parameters, and ends with its body in brackets.
    pub case: RuleId,
    /// A use, which ends with its arguments in brackets.
    pub call: RuleId,
}

impl MacroSource {
    pub(crate) fn read(&self, rule_named: impl Fn(&str) -> Result<RuleId, Slip>) -> Result<MacroForm, Slip> {
        Ok(MacroForm { case: rule_named(&self.case)?, call: rule_named(&self.call)? })
    }
}

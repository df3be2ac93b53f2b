//! The macros that are part of a language's grammar, as its language file names them.

use serde::{Deserialize, Serialize};

use crate::rule_set::RuleId;
use crate::slip::Slip;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MacroSource {
    case: String,
    call: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    repeat: Option<String>,
}

/// The rules that macros are made of.
#[derive(Clone, Copy)]
pub struct MacroForm {
    /// One case of a definition. It defines the parameters, and ends with its body in brackets.
    pub case: RuleId,
    /// A use, which ends with its arguments in brackets.
    pub call: RuleId,
    /// What follows a bracket that is repeated: the separator, if there is one, and one more word.
    pub repeat: Option<RuleId>,
}

impl MacroSource {
    pub(crate) fn read(&self, rule_named: impl Fn(&str) -> Result<RuleId, Slip>) -> Result<MacroForm, Slip> {
        let repeat = self.repeat.as_deref().map(&rule_named).transpose()?;
        Ok(MacroForm { case: rule_named(&self.case)?, call: rule_named(&self.call)?, repeat })
    }
}

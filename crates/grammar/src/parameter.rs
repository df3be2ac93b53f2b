//! How a language lets a value come from a parameter, as its language file says.

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use crate::rule_set::RuleId;
use crate::slip::Slip;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ParameterSource {
    value: String,
    #[serde(rename = "type")]
    of_type: String,
    to: String,
}

/// A function of one parameter, whose body is one value.
pub struct Parameter {
    /// The rule of values.
    pub value: RuleId,
    /// The rule of types.
    pub of_type: RuleId,
    template: String,
}

impl ParameterSource {
    pub(crate) fn read(&self, rule: impl Fn(&str) -> Result<RuleId, Slip>) -> Result<Parameter, Slip> {
        Ok(Parameter { value: rule(&self.value)?, of_type: rule(&self.of_type)?, template: self.to.clone() })
    }
}

impl Parameter {
    /// The function whose parameter has this name and type.
    pub fn function(&self, name: &[u8], of_type: &[u8], value: &[u8]) -> Vec<u8> {
        self.template.as_bytes().replace("<$name>", name).replace("<$type>", of_type).replace("<$value>", value)
    }
}

//! The keys of `problem.yaml`, and of the files that hold a group's or a case's settings.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde::Deserialize;

use super::flags::Flags;
use super::yaml::{Number, OtherKeys, Range, Seconds, Shape, Size, Text, Words};

/// A value, or its variants by name.
pub type Constant = Shape<IgnoredAny, BTreeMap<String, String>>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ProblemYaml {
    pub problem_format_version: Option<Text>,
    #[serde(rename = "type")]
    pub kind: Option<Words>,
    pub validation: Option<Words>,
    pub validator_flags: Option<Words>,
    pub languages: Option<Words>,
    pub limits: Option<LimitsYaml>,
    pub grading: Option<GradingYaml>,
    /// What `grading` was called for a while.
    pub scoring: Option<GradingYaml>,
    pub constants: Option<BTreeMap<String, Constant>>,
    #[serde(flatten)]
    pub others: OtherKeys,
}

impl ProblemYaml {
    pub const READ_KEYS: &str = "problem_format_version type validation validator_flags languages \
        limits grading scoring constants";
    pub const UNREAD_KEYS: &str = "name uuid version credits author source source_url license \
        rights_owner embargo_until keywords allow_file_writing";
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct LimitsYaml {
    pub time_limit: Option<Seconds>,
    pub time_resolution: Option<Seconds>,
    pub time_multiplier: Option<Size>,
    pub time_safety_margin: Option<Size>,
    pub time_multipliers: Option<Multipliers>,
    pub memory: Option<Size>,
    pub output: Option<Size>,
    pub code: Option<Size>,
    pub compilation_time: Option<Seconds>,
    pub compilation_memory: Option<Size>,
    pub validation_time: Option<Seconds>,
    pub validation_passes: Option<Size>,
    #[serde(flatten)]
    pub others: OtherKeys,
}

impl LimitsYaml {
    pub const UNREAD_KEYS: &str = "validation_memory validation_output";
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Multipliers {
    pub ac_to_time_limit: Option<Size>,
    pub time_limit_to_tle: Option<Size>,
}

/// Beside `objective`, these are the older place of the keys that groups have now.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct GradingYaml {
    pub objective: Option<Objective>,
    pub on_reject: Option<OnReject>,
    pub accept_score: Option<Number>,
    pub reject_score: Option<Number>,
    pub range: Option<Range>,
    #[serde(flatten)]
    pub others: OtherKeys,
}

impl GradingYaml {
    pub const UNREAD_KEYS: &str = "show_test_data_groups";
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Objective {
    Min,
    Max,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OnReject {
    #[serde(alias = "first_error")]
    Break,
    #[serde(alias = "grade", alias = "worst_error")]
    Continue,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Grader {
    Default,
    Custom,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Aggregation {
    PassFail,
    Sum,
    Min,
}

/// `testdata.yaml`, `test_group.yaml`, or the `.yaml` of a case.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct GroupYaml {
    pub on_reject: Option<OnReject>,
    pub grading: Option<Grader>,
    pub grader_flags: Option<Words>,
    pub accept_score: Option<Number>,
    pub reject_score: Option<Number>,
    pub range: Option<Range>,

    pub max_score: Option<Text>,
    pub score_aggregation: Option<Aggregation>,
    pub require_pass: Option<Words>,

    pub args: Option<Words>,
    #[serde(alias = "input_validator_flags")]
    pub input_validator_args: Option<Flags>,
    #[serde(alias = "output_validator_flags")]
    pub output_validator_args: Option<Flags>,
    #[serde(flatten)]
    pub others: OtherKeys,
}

impl GroupYaml {
    pub const UNREAD_KEYS: &str = "answer_validator_args input_visualizer_args \
        output_visualizer_args static_validator_args full_feedback hint description";
    pub const UNSUPPORTED_KEYS: [&str; 2] = ["scoring", "static_validation_score"];

    pub fn has_legacy_grading(&self) -> bool {
        self.on_reject.is_some()
            || self.grading.is_some()
            || self.grader_flags.is_some()
            || self.accept_score.or(self.reject_score).is_some()
    }

    pub fn has_new_scoring(&self) -> bool {
        self.max_score.is_some() || self.score_aggregation.is_some() || self.require_pass.is_some()
    }

    /// These settings, and those of `outer` that pass down and that these lack.
    pub fn below(&self, outer: &Self) -> Self {
        let (own, outer) = (self.clone(), outer.clone());
        Self {
            on_reject: own.on_reject.or(outer.on_reject),
            grading: own.grading.or(outer.grading),
            grader_flags: own.grader_flags.or(outer.grader_flags),
            accept_score: own.accept_score.or(outer.accept_score),
            reject_score: own.reject_score.or(outer.reject_score),
            range: own.range.or(outer.range),
            args: own.args.or(outer.args),
            input_validator_args: own.input_validator_args.or(outer.input_validator_args),
            output_validator_args: own.output_validator_args.or(outer.output_validator_args),
            ..own
        }
    }
}

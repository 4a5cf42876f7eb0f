//! The flags that say how to judge, which `judge` and `test` share.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::ArgGroup;
use report::{Console, Format};
use runner::{CaseFinder, Comparison, Confinement, Limits, Spacing, Style, Tolerance};

/// It has a folder for each kind of run.
pub const USUAL_SAVE_FOLDER: &str = "target/failures";

/// Each style, with its line of help.
const STYLES: [(Style, &str, &str); 4] = [
    (
        Style::Testlib,
        "testlib",
        "`input output [answer]`; exits 0 accepted, 1 wrong answer, 2 malformed output",
    ),
    (
        Style::Kattis,
        "kattis",
        "`input answer feedback_dir/`; exits 42 accepted, 43 rejected",
    ),
    (
        Style::Tcframe,
        "tcframe",
        "`input`, or for a checker `input answer output`; exits 0, and prints AC, WA, or OK and a score",
    ),
    (
        Style::Plain,
        "plain",
        "No added arguments and no need for --case; exits 0 accepted",
    ),
];

/// The value of `--checker` that leaves the verdict to the interactor.
pub const NO_CHECKER: &str = "none";

/// Which white space has to match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Compare {
    /// None: it only parts the tokens
    Tokens,
    /// All of it, but for the last line break and CRLF
    Lines,
    /// All of it
    Exact,
}

/// The [`rules`] between them are apart, since `test` applies those only once `problem.toml` has
/// filled the gaps.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Judging", about = None, long_about = None)]
pub struct Flags {
    /// Play against this program
    #[arg(long, value_name = "PROGRAM")]
    pub interactor: Option<String>,

    /// Check the output, or the interactor's output file, with this program; `none` lets the
    /// interactor decide alone
    ///
    /// It gets `input output answer`, unless --style says otherwise.
    #[arg(long, value_name = "PROGRAM")]
    pub checker: Option<String>,

    /// The convention that the interactor and the checker follow [default: testlib]
    #[arg(long,  value_parser = style_parser())]
    pub style: Option<Style>,

    /// Accept numbers within this absolute or relative error of the expected ones
    #[arg(long, value_name = "ERROR")]
    pub tolerance: Option<Tolerance>,

    /// Which white space has to match in the output and the answer [default: tokens]
    #[arg(long)]
    pub compare: Option<Compare>,

    /// Let ASCII letters match in either case
    #[arg(long)]
    pub ignore_case: bool,

    /// Play a case file, a folder of them, or one of the usual cases by its name [default: the usual cases]
    ///
    /// With no problem and no interactor, the file is the input, and the expected output is
    /// named after it: 1.in has 1.ans or 1.out, in1.txt has out1.txt, and in/1.txt has out/1.txt.
    #[arg(long = "case", value_name = "FILE_OR_DIR", num_args = 1..)]
    pub cases: Vec<PathBuf>,

    /// Play random cases up to the first failure; those of our problems are then shrunk
    #[arg(long, value_name = "COUNT")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    pub random: Option<u64>,

    /// The seed of the random cases; a generator gets SEED, SEED + 1 and so on [default: a fresh one]
    #[arg(long)]
    pub seed: Option<u64>,

    /// Make the random cases with this program, which gets a seed as its last argument
    #[arg(long, value_name = "PROGRAM")]
    pub generator: Option<String>,

    /// Take the expected output of each generated case from this program
    #[arg(long, value_name = "PROGRAM")]
    pub reference: Option<String>,

    /// The limit on CPU time [default: the problem's, or 2]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,

    /// The limit on memory, and on the stack [default: the problem's, or 512]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u64).range(1..))]
    pub memory_limit: Option<u64>,

    /// An interactor's time for one reply, or for an endless run of questions [default: 10, or the
    /// wall-clock limit if that is longer]
    ///
    /// In all, an interactor, a checker, a generator or a reference gets six times as much.
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub judge_time_limit: Option<Duration>,

    /// Play this many cases side by side
    #[arg(long, short, value_name = "COUNT", default_value = "1")]
    pub jobs: NonZeroUsize,

    /// Stop at the first case that is not accepted
    #[arg(long)]
    pub fail_fast: bool,

    /// Where failing cases and their transcripts go [default: a folder in target/failures]
    #[arg(long, value_name = "DIR")]
    pub save: Option<PathBuf>,

    /// Save accepted cases and their transcripts too
    #[arg(long)]
    pub save_all: bool,

    /// Show the end of the contestant's standard error for every case, accepted ones too
    #[arg(long)]
    pub show_stderr: bool,

    /// Let every program read, write and use the network as you can
    ///
    /// Otherwise, on Linux, a program writes only in a folder of its own and has no network, and a
    /// contestant cannot read the cases. Elsewhere a package needs this flag.
    #[arg(long)]
    pub unconfined: bool,

    /// Print one JSON object a case, and all else on standard error
    #[arg(long)]
    pub json: bool,
}

/// Which of the [`Flags`] need or exclude each other.
pub fn rules() -> [ArgGroup; 7] {
    let any_of = |name, flags: &[&'static str]| ArgGroup::new(name).multiple(true).args(flags);
    [
        any_of("judge_program", &["interactor", "checker"]),
        any_of("oracle", &["reference", "interactor", "checker"]),
        any_of("comparison", &["tolerance", "compare", "ignore_case"])
            .conflicts_with("judge_program"),
        any_of("styled", &["style"]).requires("judge_program"),
        any_of("seeded", &["seed"]).requires("random"),
        any_of("generated", &["generator"]).requires_all(["random", "oracle"]),
        any_of("referred", &["reference"])
            .requires("generator")
            .conflicts_with("interactor"),
    ]
}

impl Flags {
    /// `usual`, but for the limits that the flags set.
    pub fn limits(&self, mut usual: Limits) -> Limits {
        usual.cpu_time = self.time_limit.unwrap_or(usual.cpu_time);
        usual.memory_mib = self.memory_limit.unwrap_or(usual.memory_mib);
        self.judge_time_limit
            .map_or(usual, |time| usual.with_judge_time(time))
    }

    /// `usual`, but for what the flags say about comparing an output with its answer.
    pub fn comparison(&self, usual: Comparison) -> Comparison {
        Comparison {
            ignores_case: self.ignore_case,
            spacing: match self.compare {
                // Numbers that may differ may differ in width too.
                None if self.tolerance.is_some() => Spacing::Tokens,
                None => usual.spacing,
                Some(Compare::Tokens) => Spacing::Tokens,
                Some(Compare::Lines) => Spacing::Lines,
                Some(Compare::Exact) => Spacing::Exact,
            },
            ..self.tolerance.map_or(usual, Comparison::within)
        }
    }

    /// Whether they say in any way how to compare an output with its answer.
    pub fn sets_comparison(&self) -> bool {
        self.tolerance.is_some() || self.compare.is_some() || self.ignore_case
    }

    /// Finds cases, but not those that this run saves.
    pub fn case_finder(&self) -> CaseFinder {
        self.save
            .iter()
            .fold(CaseFinder::default(), |finder, it| finder.skipping(it))
    }

    pub fn confinement(&self) -> Confinement {
        if self.unconfined {
            Confinement::Off
        } else {
            Confinement::WherePossible
        }
    }

    pub fn console(&self) -> Console {
        let format = if self.json {
            Format::Json
        } else {
            Format::Text
        };
        Console { format }
    }

    /// The folder of `--save`, or the usual one for what is called `name`.
    pub fn save_folder(&self, name: &str) -> PathBuf {
        let usual = || USUAL_SAVE_FOLDER.split('/').chain([name]).collect();
        self.save.clone().unwrap_or_else(usual)
    }
}

fn style_parser() -> impl TypedValueParser<Value = Style> {
    let values = STYLES.map(|(_, name, help)| PossibleValue::new(name).help(help));
    PossibleValuesParser::new(values).try_map(|given| {
        let found = STYLES.iter().find(|(_, name, _)| *name == given);
        found.map(|(style, ..)| *style).ok_or("no such style")
    })
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse();
    match seconds {
        Ok(seconds @ 0.001..=86_400.0) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("expected seconds from 0.001 to 86400, such as 1.5"),
    }
}

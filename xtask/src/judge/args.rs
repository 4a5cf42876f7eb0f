//! The command line of `judge`.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::ArgGroup;
use report::{Console, Format};
use runner::{Comparison, Confinement, Limits, Spacing, Style, Tolerance};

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

/// Judge a program: on one of our problems, against an interactor, on ordinary cases or on a package
///
/// A PROGRAM is a path, or a quoted command such as 'python3 judge.py'. A PROGRAM or COMMAND that
/// is a source file (C, C++, Java, Python or Rust) is compiled first. The exit code is 0 when
/// every case is accepted, 1 when one is not, and 2 when one could not be judged.
#[derive(Clone, clap::Args)]
#[command(group(ArgGroup::new("subject").required(true).multiple(true)
    .args(["problem", "interactor", "cases", "generator", "package"])))]
#[command(group(ArgGroup::new("judge_program").multiple(true).args(["interactor", "checker"])))]
#[command(group(ArgGroup::new("comparison").multiple(true).conflicts_with("judge_program")
    .args(["tolerance", "compare", "ignore_case"])))]
#[command(group(ArgGroup::new("oracle").multiple(true).args(["reference", "interactor", "checker"])))]
#[command(group(ArgGroup::new("random_source").args(["problem", "generator"])))]
pub struct Args {
    /// One of our problems, such as guess-the-modulo
    #[arg(conflicts_with_all = ["interactor", "checker", "comparison", "style", "reference"])]
    pub problem: Option<String>,

    /// Judge by this Kattis or Polygon package; with no COMMAND, check it, and hold each of its
    /// submissions to its label
    ///
    /// The exit code is then 0 when everything was checked and holds, 1 when something does not
    /// hold, and 2 when something could not be checked. --jobs and --fail-fast count submissions,
    /// and only games that a label forbids are saved. --case takes a name such as secret/03.
    #[arg(long, value_name = "DIR_OR_ZIP")]
    #[arg(conflicts_with_all = ["problem", "oracle", "generator", "random", "style", "comparison"])]
    pub package: Option<PathBuf>,

    /// Play a package's submissions on every case, even once their labels are settled
    #[arg(long, conflicts_with_all = ["problem", "command"])]
    pub all_cases: bool,

    /// Leave out a package's input validators, and slow games that seldom break a label
    #[arg(long, requires = "package", conflicts_with = "all_cases")]
    pub quick: bool,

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
    #[arg(long, requires = "judge_program", value_parser = style_parser())]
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

    /// Play a case file, a folder of them, or a stock case by name [default: the stock cases]
    ///
    /// With no problem and no interactor, the file is the input, and the expected output is
    /// named after it: 1.in has 1.ans or 1.out, in1.txt has out1.txt, and in/1.txt has out/1.txt.
    #[arg(long = "case", value_name = "FILE_OR_DIR", num_args = 1..)]
    pub cases: Vec<PathBuf>,

    /// Play random cases up to the first failure; those of our problems are then shrunk
    #[arg(long, value_name = "COUNT", requires = "random_source")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    pub random: Option<u64>,

    /// The seed of the random cases; a generator gets SEED, SEED + 1 and so on [default: a fresh one]
    #[arg(long, requires = "random")]
    pub seed: Option<u64>,

    /// Make the random cases with this program, which gets a seed as its last argument
    #[arg(long, value_name = "PROGRAM", requires_all = ["random", "oracle"])]
    pub generator: Option<String>,

    /// Take the expected output of each generated case from this program
    #[arg(
        long,
        value_name = "PROGRAM",
        requires = "generator",
        conflicts_with = "interactor"
    )]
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

    /// The contestant's program and its arguments [default for a PROBLEM: our own bundle]
    #[arg(last = true, required_unless_present_any = ["problem", "package"])]
    pub command: Vec<OsString>,
}

impl Args {
    /// `usual`, but for the limits that the flags set.
    pub fn limits(&self, mut usual: Limits) -> Limits {
        usual.cpu_time = self.time_limit.unwrap_or(usual.cpu_time);
        usual.memory_mib = self.memory_limit.unwrap_or(usual.memory_mib);
        self.judge_time_limit
            .map_or(usual, |time| usual.with_judge_time(time))
    }

    /// How an output is compared with its answer, if no program checks it.
    pub fn comparison(&self) -> Comparison {
        Comparison {
            ignores_case: self.ignore_case,
            spacing: match self.compare {
                None | Some(Compare::Tokens) => Spacing::Tokens,
                Some(Compare::Lines) => Spacing::Lines,
                Some(Compare::Exact) => Spacing::Exact,
            },
            ..self.tolerance.map(Comparison::within).unwrap_or_default()
        }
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
    let seconds = text
        .parse()
        .ok()
        .filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("expected seconds from 0.001 to 86400, such as 1.5")
}

//! Generates programs whose destructors print, and bundles each for another edition than its own.
//! The bundle has to print what cargo's build does, or else be refused with a file and a line.

use itertools::Itertools;

use crate::project::Project;

const LIBRARY: &str = r#"
use std::cell::{Cell, RefCell};
thread_local!(static COUNT: Cell<u32> = Cell::new(0));
/// Varies from call to call, so that both sides of a branch are run.
pub fn say(n: u32) -> u32 { println!("say {}", n); COUNT.with(|it| { it.set(it.get() * 7 % 11 + 1); it.get() }) }
pub struct Loud(pub u32);
impl Drop for Loud { fn drop(&mut self) { println!("drop {}", self.0) } }
impl Loud {
    pub fn get(&self) -> u32 { say(self.0) }
    pub fn odd(&self) -> Option<u32> { Some(self.get()).filter(|it| it % 2 == 1) }
    pub fn child(&self) -> Loud { Loud(self.0 + 1000) }
    pub fn take(self) -> u32 { self.get() }
}
pub struct Unit;
impl Drop for Unit { fn drop(&mut self) { println!("drop unit") } }
impl Unit { pub fn get(&self) -> u32 { say(0) } }
pub struct Pair { pub left: Loud, pub right: Loud }
pub fn maybe(n: u32) -> Option<Loud> { if say(n) % 2 == 1 { Some(Loud(n)) } else { None } }
pub fn same<T>(value: T) -> T { value }
pub fn is_free(cell: &RefCell<u32>) -> u32 { say(cell.try_borrow_mut().is_ok() as u32) }
"#;

/// Forms of an expression of type `u32`. In them `E` is another such expression, `V` a value with a
/// destructor, `S` a statement, `N` a new number and `X` a name that is the same throughout the form.
const EXPRESSIONS: [&str; 21] = [
    "V.get()",
    "V.get()",
    "V.take()",
    "(E + E)",
    "Unit.get()",
    "Loud::get(&V)",
    "({ E })",
    "({ S E })",
    "({ let _X = V; E })",
    "(unsafe { V.get() } + say(N))",
    "(if let Some(_) = V.odd() { E } else { E })",
    "(if let Some(X) = maybe(N) { X.get() } else if let Some(_) = V.odd() { 1 } else { E })",
    "(match V.odd() { Some(X) => X + E, None => { S E } })",
    "(match maybe(N) { Some(_) => E, None => 0 })",
    "(if E % 2 == 0 { S E } else { E })",
    "(|| { let _X = V; E })()",
    "(|| -> Option<u32> { let _X = V; Some(V.odd()? + E) })().unwrap_or(0)",
    "({ let X = Pair { left: V, right: V }; let f = move || X.left.get(); f() + say(N) })",
    "({ let X = std::cell::RefCell::new(1); let _X = ({ *X.borrow() }) + is_free(&X); _X })",
    "({ let _X = V; format!(\"{}\", V.get()).len() as u32 })",
    "M",
];
const STATEMENTS: [&str; 7] = [
    "let _X = V;",
    "E;",
    "let X = V; if say(N) % 2 == 0 { drop(X); }",
    "if let Some(_) = V.odd() { S } else { S }",
    "for _ in 0..2 { let _X = if let Some(X) = V.odd() { X } else { say(N); continue }; S }",
    "let mut X = vec![V, V]; while let Some(_) = X.pop() { S }",
    "{ let _X = V; if let Some(_) = maybe(N) { S } }",
];
const VALUES: [&str; 5] = [
    "Loud(N)",
    "Loud(N)",
    "same(Loud(N))",
    "Loud(N).child()",
    "Box::new(Loud(N))",
];

/// The editions of the binary and its library, and a site that has another than one of them.
const SETTINGS: [(u32, u32, &str); 7] = [
    (2021, 2021, "atcoder"),
    (2024, 2024, "kattis"),
    (2024, 2021, "default"),
    (2021, 2024, "kattis"),
    (2021, 2018, "atcoder"),
    (2021, 2024, "default"),
    (2018, 2018, "default"),
];

struct Generator {
    state: u64,
    numbers: u32,
    /// The calls that may stand for `M`.
    calls: Vec<String>,
}

impl Generator {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        self.state = self
            .state
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        choices[(self.state >> 33) as usize % choices.len()].clone()
    }

    fn fill(&mut self, form: &str, depth: usize) -> String {
        self.numbers += 1;
        let name = format!("x{}", self.numbers);
        let mut text = String::new();
        for (at, letter) in form.char_indices() {
            let is_alone = !form[at + 1..].starts_with(char::is_alphabetic);
            let forms: &[&str] = match letter {
                'E' if is_alone && depth == 0 => &EXPRESSIONS[..3],
                'E' if is_alone => &EXPRESSIONS,
                'S' if is_alone && depth == 0 => &STATEMENTS[..2],
                'S' if is_alone => &STATEMENTS,
                // A box is no `Loud` to a function or a field.
                'V' if is_alone && form[at + 1..].starts_with('.') => &VALUES,
                'V' if is_alone => &VALUES[..4],
                'M' if is_alone => {
                    let call = self.pick(&self.calls.clone());
                    text += &self.fill(&call, 0);
                    continue;
                }
                'N' if is_alone => {
                    self.numbers += 1;
                    text += &self.numbers.to_string();
                    continue;
                }
                'X' if is_alone => {
                    text += &name;
                    continue;
                }
                other => {
                    text.push(other);
                    continue;
                }
            };
            let form = self.pick(forms);
            text += &self.fill(form, depth.saturating_sub(1));
        }
        text
    }

    fn function(&mut self, name: &str) -> String {
        format!("pub fn {name}() -> u32 {{\n{}\n}}\n", self.fill("S\nE", 2))
    }
}

fn script_for(seed: u64, binary: u32, library: u32) -> String {
    let mut generator = Generator {
        state: seed,
        numbers: 0,
        calls: vec!["say(N)".to_owned()],
    };
    let mut kit = LIBRARY.to_owned();
    for name in ["first", "second"] {
        let bodies = [
            "{ S $e + E }",
            "{ let _X = V; $e }",
            "(if let Some(_) = V.odd() { $e } else { E })",
        ];
        let body = generator.pick(&bodies);
        let body = generator.fill(body, 1);
        kit += &format!("#[macro_export]\nmacro_rules! {name} {{\n($e:expr) => {{ {body} }}\n}}\n");
        generator.calls.push(format!("({name}!(E))"));
    }
    kit += &generator.function("theirs");
    let (ours, call) = (
        generator.function("ours"),
        generator.fill("first!(E) + second!(E)", 0),
    );
    let main = format!(
        "fn main() {{\nfor _ in 0..3 {{ let sum = {call}; say(sum + ours() + theirs()); }}\n}}"
    );
    format!(
        "-- crate . {binary} --\nkit = {{ path = \"kit\" }}\n-- src/main.rs --\nuse kit::*;\n{ours}{main}\n\
         -- crate kit {library} --\n-- kit/src/lib.rs --\n{kit}"
    )
}

/// Whether it was bundled, and not refused.
fn check(seed: u64) -> bool {
    let (binary, library, site) = SETTINGS[seed as usize % SETTINGS.len()];
    let script = script_for(seed, binary, library);
    let project = Project::from_script(&script);
    let mut cargo = project.command(env!("CARGO"));
    let expected = tests::run(cargo.args(["run", "--quiet"]));
    assert_eq!(
        expected.code,
        Some(0),
        "seed {seed}: {}\n{script}",
        expected.stderr
    );

    let bundled = project.bundle(&format!("--stdout --no-verify --site {site}"));
    if bundled.code != Some(0) {
        let is_placed = ["main.rs:", "lib.rs:"]
            .iter()
            .any(|it| bundled.stderr.contains(it));
        let is_explained = bundled.stderr.contains("would run at another moment");
        assert!(
            is_placed && is_explained,
            "seed {seed}: {}\n{script}",
            bundled.stderr
        );
        eprintln!("seed {seed}: {}\n{script}", bundled.stderr);
        return false;
    }
    let output = project.output_of(&bundled.stdout);
    assert_eq!(output, expected.stdout, "seed {seed}:\n{}", bundled.stdout);
    true
}

#[test]
fn a_few_generated_programs_keep_their_output() {
    assert_eq!([0, 1, 2].map(check), [true; 3]);
}

/// `SEEDS=100..200` chooses others.
#[test]
#[ignore = "slow"]
fn many_generated_programs_keep_their_output_or_are_refused() {
    let seeds = std::env::var("SEEDS").unwrap_or("3..73".to_owned());
    let (start, end) = seeds
        .split("..")
        .map(|it| it.parse().unwrap())
        .collect_tuple()
        .unwrap();
    let bundled = (start..end).filter(|&seed| check(seed)).count() as u64;
    eprintln!("{bundled} of {} were bundled", end - start);
    assert!(
        bundled * 3 >= (end - start) * 2,
        "only {bundled} were bundled"
    );
}

//! Source that is too deep or too large is refused at its line, and what is just inside a limit is not.

use crate::project::Project;

fn project_with(items: &str) -> Project {
    Project::from_script(&format!("-- crate . --\n-- src/main.rs --\n\n{items}"))
}

#[test]
fn nesting_and_chains_have_limits() {
    let nested = |depth| format!("{}1{}", "(".repeat(depth), ")".repeat(depth));
    for (inside, outside, cause) in [
        (
            nested(990),
            nested(100_000),
            "main.rs:2: brackets nest more than 1000 deep",
        ),
        (
            "!".repeat(9_900) + "1",
            "1+".repeat(100_001) + "1",
            "main.rs:2: this expression has more than 100000 operators",
        ),
    ] {
        let main = |expression| project_with(&format!("fn main() {{ let _ = {expression}; }}"));
        main(inside).bundled("--no-verify");
        main(outside).assert_refused("", [cause]);
    }
}

#[test]
fn a_table_that_cannot_fit_is_refused_only_if_it_is_kept() {
    let table = format!("const TABLE: &[u8] = &[{}];", "0,".repeat(110_000));
    project_with(&format!("{table}\nfn main() {{}}")).bundled("--no-verify");
    project_with(&format!("{table}\nfn main() {{ TABLE.len(); }}"))
        .assert_refused("", ["main.rs:2: this table has more than 200000 tokens"]);
}

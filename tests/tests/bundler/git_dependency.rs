//! A dependency from a git repository, which a case cannot hold.

use tests::{has_tool, run};

use crate::project::Project;

#[test]
fn a_git_dependency_is_the_users_own_code() {
    if !has_tool("git") {
        return;
    }
    let kit = Project::from_script(
        r#"-- Cargo.toml --
package = { name = "kit", version = "0.1.0", edition = "2021" }
-- src/lib.rs --
pub fn is_judged() -> bool { cfg!(ONLINE_JUDGE) }
// See https://example.org/kit.
pub fn name() -> &'static str { "kit" }
"#,
    );
    let identity = "-c user.name=test -c user.email=test -c commit.gpgsign=false";
    for arguments in ["init", "add .", &format!("{identity} commit -m kit")] {
        let finished = run(kit.command("git").args(arguments.split(' ')));
        assert_eq!(finished.code, Some(0), "{finished:?}");
    }
    let app = Project::from_script(&format!(
        r#"-- crate . --
kit = {{ git = 'file://{}' }}
-- src/main.rs --
fn main() {{ println!("{{}} {{}}", kit::is_judged(), kit::name()); }}
"#,
        kit.path("").display()
    ));

    // Cargo keeps a copy of the repository in its home folder.
    let mut xtask = app.xtask();
    xtask
        .env("CARGO_HOME", app.path("home"))
        .env_remove("CARGO_NET_OFFLINE");
    let finished = run(xtask.args(["bundle", "--stdout", "--no-verify"]));
    assert_eq!(finished.code, Some(0), "{}", finished.stderr);
    assert!(finished.stdout.contains("cfg!(ONLINE_JUDGE)"));
    assert!(finished.stdout.contains("// See https://example.org/kit."));
}

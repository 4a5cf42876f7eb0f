//! Adds a problem to the sorted lists in the solvers' and the judges' source.

use anyhow::{ensure, Context, Result};

pub fn with_solver(source: &str, module: &str) -> Result<String> {
    insert_sorted(source, "pub mod ", module, ";")
}

pub fn with_judge(source: &str, module: &str) -> Result<String> {
    let declared = insert_sorted(source, "mod ", module, ";")?;
    insert_sorted(&declared, "    ", module, "::PROBLEM,")
}

/// Adds a line to those that are a name between `prefix` and `suffix`, and changes no other byte.
fn insert_sorted(source: &str, prefix: &str, name: &str, suffix: &str) -> Result<String> {
    let mut lines: Vec<&str> = source.split_inclusive('\n').collect();
    let listed: Vec<(usize, &str)> = (0..)
        .zip(&lines)
        .filter(|(_, line)| line.ends_with('\n'))
        .filter_map(|(index, line)| {
            Some((
                index,
                line.trim_end().strip_prefix(prefix)?.strip_suffix(suffix)?,
            ))
        })
        .collect();
    let &(first, _) = listed
        .first()
        .with_context(|| format!("it has no line like `{}NAME{suffix}`", prefix.trim_start()))?;
    ensure!(
        listed.iter().all(|&(_, other)| other != name),
        "it already lists `{name}`"
    );

    let position = match listed.iter().rfind(|&&(_, other)| other < name) {
        Some(&(previous, _)) => previous + 1,
        // Attributes and doc comments stay with the item below them.
        None => {
            let is_attached = |line: &&&str| line.starts_with("#[") || line.starts_with("///");
            first - lines[..first].iter().rev().take_while(is_attached).count()
        }
    };
    let line_end = if lines[first].ends_with("\r\n") {
        "\r\n"
    } else {
        "\n"
    };
    let line = format!("{prefix}{name}{suffix}{line_end}");
    lines.insert(position, &line);
    Ok(lines.concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_order_the_line_ends_and_the_attributes() {
        let source = "//! Doc\r\n#[doc(hidden)]\r\npub mod b;\r\npub mod d;\r\nmod z;";
        assert_eq!(
            with_solver(source, "a").unwrap(),
            "//! Doc\r\npub mod a;\r\n#[doc(hidden)]\r\npub mod b;\r\npub mod d;\r\nmod z;"
        );
        assert_eq!(
            with_solver(source, "e").unwrap(),
            "//! Doc\r\n#[doc(hidden)]\r\npub mod b;\r\npub mod d;\r\npub mod e;\r\nmod z;"
        );
        assert!(with_solver(source, "d").is_err());
        assert!(with_judge(source, "c").is_err());
    }
}

//! Words the bundler's progress, and its remedies with the flags that carry them out.

use bundler::{CrateSize, Diagnostic, Progress, Remedy};
use itertools::Itertools;
use report::{Column, Line, Table};

use crate::messages::tell;

/// The whole text of a diagnostic.
pub fn worded(diagnostic: &Diagnostic) -> String {
    format!("{diagnostic}{}", help_for(diagnostic))
}

/// The lines to print after an error, if it is the bundler's.
pub fn help_after(error: &anyhow::Error) -> String {
    error.downcast_ref().map(help_for).unwrap_or_default()
}

/// Says what a slow bundle is waiting for.
pub fn show_progress(progress: &Progress) {
    let (subject, seconds) = (progress.subject, progress.elapsed.as_secs());
    let step = progress
        .step
        .map(|it| format!(": {it}"))
        .unwrap_or_default();
    tell(format_args!("waiting for {subject} ({seconds} s){step}"));
}

fn help_for(diagnostic: &Diagnostic) -> String {
    let of_notes = diagnostic.notes.iter().flat_map(|note| &note.remedies);
    let remedies = diagnostic.remedies.iter().chain(of_notes).unique();
    let lines = remedies.filter_map(with_flags);
    lines.map(|line| format!("\n  help: {line}")).collect()
}

/// `None` for an edit, which the diagnostic's own text has.
fn with_flags(remedy: &Remedy) -> Option<String> {
    let text = match remedy {
        Remedy::Edit(_) => return None,
        Remedy::NameManifest => "run this in a cargo project, or pass --manifest-path",
        Remedy::NamePackage => "choose one with -p, or by its name or source file",
        Remedy::WriteElsewhere => "choose another --out",
        Remedy::AskWhy(sizes) => &format!(
            "--why ITEM shows what keeps a crate, module or function in it\n{}",
            size_table(sizes)
        ),
        Remedy::Minify => "--minify shrinks the libraries",
        Remedy::DescribeSite => "if the judge takes more, or has one of these crates, say so with --site, --max-bytes or --provided",
        Remedy::NameProvidingSite => "if the judge has its crate, say so with --site or --provided",
        Remedy::LeaveToSite { package, version, sites } => {
            let of_sites = sites.iter().map(|site| format!("--site {site}"));
            let flags = of_sites.chain([format!("--provided {package}@{version}")]).join(" or ");
            &format!("that is in {package}. If the judge has that crate, pass {flags}; the same goes for a crate that needs it")
        }
        Remedy::InlineSiteCrates => "--no-site-crates inlines the project's own copies of the site's crates",
        Remedy::CompareWithCargo => "--check-with compares the bundle with cargo's build on your samples",
        Remedy::SkipVerification => "--no-verify writes the bundle all the same, to be mended by hand",
        Remedy::AllowDifferences => "if that cannot change the output, pass --allow-differences",
        Remedy::DecideCargoConfig => "pass --cargo-config keep if the judge's run needs it, or --cargo-config drop if it is only for local runs; or save that as `cargo-config = \"drop\"` in [package.metadata.xtask]",
    };
    Some(text.to_owned())
}

fn size_table(sizes: &[CrateSize]) -> String {
    let mut rows = vec![vec!["bytes".to_owned(), "crate or module".to_owned()]];
    for CrateSize {
        bytes,
        name,
        modules,
    } in sizes
    {
        rows.push(vec![bytes.to_string(), name.clone()]);
        for (bytes, module) in modules.iter().filter(|_| modules.len() > 1) {
            let suffix = if module == name { " (root)" } else { "" };
            rows.push(vec![bytes.to_string(), format!("  {module}{suffix}")]);
        }
    }
    let lines = Table::new([Column::Right(9), Column::Left(0)]).rows(&rows);
    lines.iter().map(Line::as_str).join("\n")
}

//! Starts an assignment: a copy of a built-in, or one worked out from a solution and samples.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::golden;
use super::sample::{Recipe, Sample};
use crate::assignment::yaml::scalar;
use crate::assignment::{self, Assignment, Folder, MANIFEST};
use crate::builtin::Builtins;
use crate::diagnostic::Diagnostic;
use crate::disk::{self, Files, MB};
use crate::judge::ending;
use crate::run::{Language, Limits, Runner, Script, Source};
use crate::text::{self, Decoded};

const TEMPLATE: &str = include_str!("assignment.template.yaml");

pub fn copy_of(name: &str, builtins: Builtins) -> Result<Files> {
    let folder = Folder::find(Path::new(name), builtins)?;
    folder.list("").into_iter().map(|path| Ok((path.clone(), folder.read(&path)?))).collect()
}

pub struct Materials<'a> {
    pub solution: &'a Path,
    pub samples: &'a [PathBuf],
    /// A folder of `.in` files.
    pub data: Option<PathBuf>,
}

/// The files of the new assignment, goldens included.
pub fn from_solution(
    target: &Path,
    materials: &Materials,
    runner: &Runner,
    builtins: Builtins,
) -> Result<Files> {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let main = name(materials.solution);
    let beside = Folder::Disk(materials.solution.parent().unwrap_or(Path::new("")).into());
    let source = Source {
        trusted: true,
        files: assignment::with_imports(&main, &beside, |path| beside.read(path))?,
        main: main.clone(),
    };
    let language = Language::of(&main);
    let mut solution = match runner.start(&language, &[3], &source, Limits::default())? {
        Ok(solution) => solution,
        Err(unbuilt) => bail!("{}", ending::unbuilt(&unbuilt, &main).in_full()),
    };
    let mut help =
        "mend the solution or the sample, and run this again; nothing was written".to_owned();
    if text::lossy(&source.files[&main]).to_lowercase().contains("rand") {
        help += ". Only whole numbers from Python's `random` can be steered: any other draw needs a checker";
    }
    let mut files: Files =
        source.files.into_iter().map(|(name, bytes)| (format!("solution/{name}"), bytes)).collect();

    let (mut cases, mut names) = (String::new(), Vec::new());
    for path in materials.samples {
        let text = Decoded::new(&disk::read(path, MB)?).text;
        ensure!(!text.trim().is_empty(), "{} is empty: paste a sample run into it", path.display());
        let recipe =
            Sample::work_out(&text, &mut solution)?.map_err(|(line, instead)| Diagnostic {
                message: format!("the solution disagrees with this sample: {instead}"),
                help: Some(help.clone()),
                path: path.display().to_string(),
                line,
                column: 1,
                source: text.lines().nth(line - 1).unwrap_or_default().into(),
            })?;
        let stem = slug(&name(&path.with_extension("")));
        let name = if names.contains(&stem) { format!("{stem}-{}", names.len() + 1) } else { stem };
        cases += &case(&name, &recipe);
        names.push(name);
    }
    if let Some(data) = &materials.data {
        let folder = Folder::Disk(data.clone());
        let mut paths = folder.list("");
        paths.retain(|path| [".in", ".ans", ".out"].iter().any(|it| path.ends_with(it)));
        ensure!(
            paths.iter().any(|it| it.ends_with(".in")),
            "{} holds no .in files",
            data.display()
        );
        cases += &piped_cases(&paths);
        for path in paths {
            files.insert(format!("data/{path}"), folder.read(&path)?);
        }
    }
    if cases.is_empty() {
        let run = solution.run(&Script::default(), Limits::default())?;
        ensure!(
            !run.transcript.starved(),
            "{main} reads input, so there must be something to type: give a pasted run with --sample FILE, or .in files with --data DIR"
        );
        cases = case("run", &Recipe { script: Script::default(), exit: 0 });
    }

    let commands = match &language {
        Language::Python => String::new(),
        Language::Command { build, run } => [("build", build.as_ref()), ("run", Some(run))]
            .into_iter()
            .filter_map(|(key, it)| Some(format!("    {key}: {}\n", scalar(it?))))
            .collect(),
    };
    let title = name(&std::path::absolute(target)?);
    let stem = slug(main.split('.').next().unwrap_or_default());
    let fields = [
        ("title", scalar(&title)),
        ("part", scalar(&stem)),
        ("file", scalar(&main)),
        ("reference", scalar(&format!("solution/{main}"))),
        ("commands", commands),
        ("cases", cases),
    ];
    let manifest = fields.iter().fold(TEMPLATE.to_owned(), |text, (field, value)| {
        text.replacen(&format!("<{field}>"), value, 1)
    });
    files.insert(MANIFEST.into(), manifest.into());
    files.insert("assignment.schema.json".into(), assignment::spec::schema().into());

    // The goldens are made in the workspace, so that a failure leaves nothing behind.
    let draft = runner.workspace.folder()?.join(&title);
    disk::write_new(&draft, &files)?;
    let goldens = golden::make(&Assignment::draft(Folder::Disk(draft), builtins)?, runner);
    let goldens = goldens.map_err(|error| {
        error.downcast().map_or_else(
            |it| it,
            |it: Diagnostic| anyhow::anyhow!("{}: {}", it.message, it.help.unwrap_or_default()),
        )
    });
    let mut goldens = goldens.context("nothing was written")?;
    ensure!(
        goldens.disagreements.is_empty(),
        "the solution disagrees with the test data; nothing was written\n{}",
        text::list(&goldens.disagreements, 5)
    );
    files.append(&mut goldens.files);
    Ok(files)
}

fn case(name: &str, Recipe { script, exit }: &Recipe) -> String {
    let list = |items: Vec<&str>| items.into_iter().map(scalar).collect::<Vec<_>>().join(", ");
    let input = list(text::lossy(&script.input.bytes()).lines().collect());
    let args = list(script.args.iter().map(String::as_str).collect());
    let keys = [
        (true, format!("input: [{input}]")),
        (!args.is_empty(), format!("args: [{args}]")),
        (
            !script.wishes.is_empty(),
            format!("wish: {:?}   # what `random` is steered to give", script.wishes),
        ),
        (*exit != 0, format!("exit: {exit}   # as the solution does; students must too")),
    ];
    let keys = keys.iter().filter(|it| it.0).map(|it| format!("        {}\n", it.1));
    format!("      - name: {}\n{}", scalar(name), keys.collect::<String>())
}

/// An entry for each folder of `.in` files. Kattis calls the hidden ones `secret`.
fn piped_cases(paths: &[String]) -> String {
    let inputs = paths.iter().filter(|it| it.ends_with(".in"));
    let folders: BTreeSet<&str> = inputs.map(|it| disk::folder_of(it)).collect();
    let entry = |folder: &str| {
        let hidden = folder.split('/').any(|it| ["secret", "hidden"].contains(&it));
        let pattern = scalar(&format!("data/{}*.in", globset::escape(folder)));
        format!("      - files: {pattern}\n{}", if hidden { "        hidden: true\n" } else { "" })
    };
    let comment = "      # A case for each file, piped whole. The answer is the .ans or .out beside it, or the reference's.\n";
    folders.into_iter().map(entry).fold(comment.into(), |text: String, it| text + &it)
}

fn slug(name: &str) -> String {
    let slug: String = name
        .chars()
        .map(|c| if c.is_alphanumeric() || c == '_' { c } else { '-' })
        .take(24)
        .collect();
    if slug.is_empty() { "sample".into() } else { slug }
}

//! Checks what the YAML says of the assignment and its parts, and reads the files that it names.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use anyhow::{Result, ensure};
use regex::{Regex, RegexBuilder};
use serde::Deserialize;

use super::programs::Role;
use super::spec::{self, Match, PartSpec, Scalar, Spec};
use super::yaml::{At, Document};
use super::{Assignment, DeepSearch, Folder, MANIFEST, Part, Test};
use crate::builtin::Builtins;
use crate::disk::{self, Files, MB};
use crate::judge::{Comparer, FactPattern, Facts, Matching};
use crate::results;
use crate::run::{Language, Limits};
use crate::text::Decoded;

impl Assignment {
    /// Loads everything but the goldens.
    pub fn draft(folder: Folder, builtins: Builtins) -> Result<Self> {
        let path = folder.path().join(MANIFEST).display().to_string();
        let bytes = folder.read(MANIFEST)?;
        ensure!(
            bytes.len() as u64 <= MB,
            "{path} is over the limit of 1 MB; use `files` for large inputs"
        );
        let document = Document { path, text: Decoded::new(&bytes).text };
        let loader =
            Loader { folder: &folder, document: &document, builtins, read: RefCell::default() };
        loader.format()?;
        let spec: Spec = document.parse()?;
        let pythons = loader.pythons(&spec)?;
        let parts = loader.parts(&spec)?;
        let mut read = loader.read.into_inner();
        read.insert(MANIFEST.into(), bytes);
        let fingerprint = disk::fingerprint(&read);
        let (name, title) = (folder.name(), spec.title.0.clone());
        Ok(Self { name, title, pythons, parts, fingerprint, folder, spec, document })
    }
}

pub(super) struct Loader<'a> {
    pub folder: &'a Folder,
    pub document: &'a Document,
    pub builtins: Builtins,
    /// The hash of each file that was read.
    read: RefCell<Files>,
}

impl Loader<'_> {
    pub fn require(&self, holds: bool, at: &At, message: &str, help: &str) -> Result<()> {
        if holds { Ok(()) } else { Err(self.document.error(at, message, help)) }
    }

    /// Comes first, so that a newer file is not blamed for its newer keys.
    fn format(&self) -> Result<()> {
        #[derive(Deserialize)]
        #[serde(expecting = "the keys of an assignment")]
        struct Head {
            format: Option<u32>,
        }
        let format = self.document.parse::<Head>()?.format.unwrap_or(1);
        let message = format!("this version of rubricate does not know format {format}");
        let help = "write `format: 1`, or install a newer rubricate";
        self.require(format == 1, &At::default().key("format"), &message, help)
    }

    fn pythons(&self, spec: &Spec) -> Result<Vec<u8>> {
        let allowed = spec.python.clone().unwrap_or(vec![3]);
        let known: Vec<u8> = [3, 2].into_iter().filter(|it| allowed.contains(it)).collect();
        let holds = !known.is_empty() && known.len() == allowed.len();
        let at = At::default().key("python");
        self.require(holds, &at, "unknown versions of Python", "write [3], [2] or [3, 2]")?;
        Ok(known)
    }

    fn parts(&self, spec: &Spec) -> Result<Vec<Part>> {
        let top = At::default();
        let penalty = spec.late.as_ref().map_or(0.0, |late| late.penalty_per_day);
        self.within(penalty, 0.0, 100.0, &top.key("late").key("penalty_per_day"))?;
        let limits = self.limits(Limits::default(), spec.limits, &top)?;
        self.require(!spec.parts.is_empty(), &top.key("parts"), "there are no parts", "add one")?;
        let mut names = BTreeSet::new();
        let part = |(index, part): (usize, &PartSpec)| {
            let at = top.key("parts").key(index);
            self.name(&part.name, &at.key("name"))?;
            let new = names.insert(part.name.to_lowercase());
            self.require(new, &at.key("name"), "two parts have this name", "rename one")?;
            self.part(part, limits, &at)
        };
        spec.parts.iter().enumerate().map(part).collect()
    }

    fn part(&self, spec: &PartSpec, limits: Limits, at: &At) -> Result<Part> {
        let file = spec.file.as_deref();
        let holds = file.is_none_or(|file| disk::stays_inside(file) && !file.ends_with('/'));
        self.require(
            holds,
            &at.key("file"),
            "this is no file within a submission",
            "write a name such as `sums.py`",
        )?;
        let language = match &spec.run {
            Some(run) => Language::Command {
                build: spec.build.as_deref().map(Into::into),
                run: run.0.clone(),
            },
            None => Language::Python,
        };
        let holds = spec.build.is_none() || spec.run.is_some();
        self.require(
            holds,
            &at.key("build"),
            "`build` needs `run`",
            "add the command that starts the program",
        )?;
        let deep = spec.deep.as_ref().map(|deep| -> Result<_> {
            let generator =
                self.program(&deep.generator, Role::Generator, &at.key("deep").key("generator"))?;
            Ok(DeepSearch { generator, seconds: deep.seconds.unwrap_or(50) })
        });
        let mut part = Part {
            name: spec.name.0.clone(),
            file: file.map(Into::into),
            language,
            reference: self.optional(&spec.reference, Role::Reference, &at.key("reference"))?,
            comparer: self.comparer(spec, at)?,
            wording: None,
            reword: spec
                .reword
                .iter()
                .flatten()
                .map(|(old, new)| (old.clone(), new.0.clone()))
                .collect(),
            bonus: spec.bonus.unwrap_or(false),
            limits: self.limits(limits, spec.limits, at)?,
            supply: self.supply(&spec.supply, at)?,
            checker: self.optional(&spec.checker, Role::Checker, &at.key("checker"))?,
            checker_args: super::cases::strings(&spec.checker_args),
            deep: deep.transpose()?,
            cases: Vec::new(),
        };
        part.cases = self.cases(spec, &part, at)?;
        part.wording = self.wording(spec, &part, at)?;

        let manual = part.cases.iter().all(|case| matches!(case.test, Test::Manual(_)));
        self.require(
            manual || file.is_some(),
            at,
            "this part has no `file`",
            "add the name of the file to hand in",
        )?;
        let runnable =
            !part.runs() || spec.run.is_some() || file.is_some_and(|it| it.ends_with(".py"));
        self.require(
            runnable,
            &at.key("file"),
            "only a `.py` file runs by itself",
            "add `run`, and `build` if it is compiled",
        )?;
        Ok(part)
    }

    fn wording(&self, spec: &PartSpec, part: &Part, at: &At) -> Result<Option<f64>> {
        if spec.facts.as_ref().is_none_or(Vec::is_empty) {
            let help = "add `facts`: without them, other words are a wrong answer";
            self.require(
                spec.wording.is_none(),
                &at.key("wording"),
                "`wording` needs `facts`",
                help,
            )?;
            return Ok(None);
        }
        if let Some(case) = part.cases.iter().find(|it| it.id == part.wording_id()) {
            return Err(self.document.error(
                &case.at,
                "a part with facts has its own `wording` item",
                "rename this case",
            ));
        }
        let automatic = part.cases.iter().filter(|case| !matches!(case.test, Test::Manual(_)));
        let others = results::sum(automatic.map(|case| case.points));
        // One part in twenty, of a total that includes it, in quarters of a point.
        let points = spec.wording.unwrap_or(((others / 19.0 * 4.0).round() / 4.0).max(0.25));
        Ok(Some(self.points(points, &at.key("wording"))?))
    }

    fn comparer(&self, spec: &PartSpec, at: &At) -> Result<Comparer> {
        let mode = spec.r#match.unwrap_or_default();
        let tolerance = |value: Option<f64>, key| {
            value.map(|it| self.within(it, 0.0, f64::MAX, &at.key(key))).transpose()
        };
        let both = tolerance(spec.float_tolerance, "float_tolerance")?;
        let matching = Matching {
            mode,
            case_sensitive: spec.case_sensitive.unwrap_or(mode != Match::Tokens),
            space_sensitive: spec.space_change_sensitive.unwrap_or(false),
            absolute: tolerance(spec.float_absolute_tolerance, "float_absolute_tolerance")?
                .or(both),
            relative: tolerance(spec.float_relative_tolerance, "float_relative_tolerance")?
                .or(both),
        };
        let fact = |(index, fact): (usize, &spec::FactSpec)| {
            let at = at.key("facts").key(index);
            Ok(FactPattern {
                name: fact.name.0.clone(),
                pattern: self.pattern(&fact.pattern, &at.key("pattern"))?,
                lines: self.within(fact.lines.unwrap_or(1) as f64, 1.0, 1e3, &at.key("lines"))?
                    as usize,
                may_repeat: fact.may_repeat.unwrap_or(false),
                unless: fact
                    .unless
                    .as_ref()
                    .map(|it| self.pattern(it, &at.key("unless")))
                    .transpose()?,
            })
        };
        let patterns = spec.facts.iter().flatten().enumerate().map(fact).collect::<Result<_>>()?;
        let aside = |(index, it): (usize, &Scalar)| self.pattern(it, &at.key("asides").key(index));
        let asides = spec.asides.iter().flatten().enumerate().map(aside).collect::<Result<_>>()?;
        let repeats = spec.repeats.clone().unwrap_or_default();
        for (index, repeat) in repeats.iter().enumerate() {
            self.within(repeat.lines as f64, 1.0, 1e3, &at.key("repeats").key(index).key("lines"))?;
        }
        Ok(Comparer { matching, facts: Facts::new(patterns, asides), repeats })
    }

    fn pattern(&self, pattern: &str, at: &At) -> Result<Regex> {
        RegexBuilder::new(pattern).case_insensitive(true).build().map_err(|error| {
            let error = error.to_string();
            let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
            let help = "put a backslash before a sign that stands for itself";
            self.document.error(at, format!("this is no regular expression: {cause}"), help)
        })
    }

    fn limits(&self, base: Limits, spec: Option<spec::Limits>, at: &At) -> Result<Limits> {
        let (spec, at) = (spec.unwrap_or_default(), at.key("limits"));
        let size = |value: Option<u32>, key, least, unit: u64, base: u64| match value {
            Some(value) => {
                self.within(value.into(), least, 65536.0, &at.key(key)).map(|it| it as u64 * unit)
            }
            None => Ok(base),
        };
        let seconds = spec.seconds.unwrap_or(base.time.as_secs_f64());
        Ok(Limits {
            time: Duration::from_secs_f64(self.within(
                seconds,
                0.05,
                3600.0,
                &at.key("seconds"),
            )?),
            memory: size(spec.memory_mb, "memory_mb", 32.0, MB, base.memory)?,
            output: size(spec.output_kb, "output_kb", 1.0, 1024, base.output)?,
            disk: size(spec.disk_mb, "disk_mb", 1.0, MB, base.disk)?,
            processes: size(spec.processes, "processes", 1.0, 1, base.processes)?,
            ..base
        })
    }

    pub fn within(&self, value: f64, least: f64, most: f64, at: &At) -> Result<f64> {
        let help = match most {
            f64::MAX => format!("give a number from {least} up"),
            _ => format!("give a number from {least} to {most}"),
        };
        self.require((least..=most).contains(&value), at, "this number is out of range", &help)?;
        Ok(value)
    }

    pub fn points(&self, points: f64, at: &At) -> Result<f64> {
        self.within(points, 0.0, 1e6, at).map(results::round)
    }

    /// Names become paths and parts of ids.
    pub fn name(&self, name: &str, at: &At) -> Result<()> {
        let allowed = |c: char| c.is_alphanumeric() || " ._-+".contains(c);
        let holds =
            (1..=100).contains(&name.len()) && name.chars().all(allowed) && !name.starts_with('.');
        self.require(
            holds,
            at,
            "this name cannot be a file's name",
            "use up to 100 letters, digits, spaces, `-` and `_`",
        )
    }

    pub fn file(&self, name: &str, at: &At) -> Result<Vec<u8>> {
        let help = "put the file in the folder of assignment.yaml, and give its path from there";
        self.require(
            disk::stays_inside(name),
            at,
            &format!("{name} is outside the assignment"),
            help,
        )?;
        self.require(self.folder.has(name), at, &format!("there is no file {name}"), help)?;
        let bytes = self.folder.read(name)?;
        self.read.borrow_mut().insert(name.into(), disk::sha256(&bytes).into());
        Ok(bytes)
    }

    pub fn supply(&self, files: &Option<BTreeMap<String, Scalar>>, at: &At) -> Result<Files> {
        let read = |(name, path): (&String, &Scalar)| {
            let at = at.key("supply").key(name);
            self.require(
                disk::stays_inside(name),
                &at,
                "this name leads out of the program's folder",
                "write a plain name",
            )?;
            Ok((name.clone(), self.file(path, &at)?))
        };
        files.iter().flatten().map(read).collect()
    }
}

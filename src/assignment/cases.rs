//! Checks what the YAML says of each case.

use std::collections::BTreeSet;

use anyhow::Result;
use globset::GlobBuilder;

use super::load::Loader;
use super::programs::Role;
use super::rules::Rule;
use super::spec::{Allow, CaseSpec, PartSpec, Scalar};
use super::yaml::At;
use super::{Calls, Case, Dialogue, Part, Purpose, Test};
use crate::disk;
use crate::run::{CallScript, Input, Script};
use crate::text;
use crate::transcript::Transcript;
use crate::transcript::repl::Call;

/// A terminal takes no longer line.
const LONGEST_INPUT_LINE: usize = 1000;

const ON_EVERY_CASE: &str = "name step points hidden hint";

/// The keys that say what a case is, in the order in which they decide, and those that go with each.
const KINDS: [(&str, &str); 10] = [
    ("manual", ""),
    ("source", ""),
    ("exists", "differs_from"),
    ("differs_from", ""),
    ("calls", "allow checker wish seed supply"),
    ("call", "returns input allow checker wish seed supply"),
    ("files", "args supply writes exit wish seed checker"),
    ("input", "args supply writes exit wish seed checker drawing rate"),
    ("args", "supply writes exit wish seed checker drawing rate"),
    ("drawing", "supply wish seed checker"),
];

impl Loader<'_> {
    pub(super) fn cases(&self, spec: &PartSpec, part: &Part, at: &At) -> Result<Vec<Case>> {
        let help = "add one, such as `- {name: first, input: [2, 3]}`";
        self.require(!spec.cases.is_empty(), &at.key("cases"), "this part has no cases", help)?;
        let points = self.points(spec.points.unwrap_or(1.0), &at.key("points"))?;
        let (mut cases, mut ids, mut step) = (Vec::new(), BTreeSet::new(), &spec.name);
        for (entry, spec) in spec.cases.iter().enumerate() {
            let at = at.key("cases").key(entry);
            self.keys_agree(spec, &at)?;
            step = spec.step.as_ref().unwrap_or(step);
            for (name, test, mut needs) in self.tests(spec, part, &at)? {
                let id = format!("{}/{name}", part.name);
                let message = format!("two cases are named `{name}`");
                self.require(ids.insert(id.to_lowercase()), &at, &message, "rename one")?;
                needs.extend(spec.supply.iter().flatten().map(|(_, path)| path.0.clone()));
                needs.extend(spec.differs_from.iter().map(|path| path.0.clone()));
                cases.push(Case {
                    id,
                    step: step.0.clone(),
                    points: self.points(spec.points.unwrap_or(points), &at.key("points"))?,
                    hidden: spec.hidden.unwrap_or(false),
                    hint: spec.hint.as_deref().map(|hint| hint.trim().into()),
                    test,
                    at: at.clone(),
                    entry,
                    needs,
                });
            }
        }
        Ok(cases)
    }

    /// A key that would be ignored is a mistake.
    fn keys_agree(&self, spec: &CaseSpec, at: &At) -> Result<()> {
        let value = serde_json::to_value(spec)?;
        let given = value.as_object().into_iter().flatten().filter(|(_, it)| !it.is_null());
        let given: Vec<&str> = given.map(|(key, _)| key.as_str()).collect();
        let Some((kind, others)) = KINDS.iter().find(|(kind, _)| given.contains(kind)) else {
            let help = "add `input` (`input: []` types nothing), `call`, `files`, `source`, `exists` or `manual`";
            return Err(self.document.error(at, "this case checks nothing", help));
        };
        for key in given {
            let fits = key == *kind
                || others.split(' ').chain(ON_EVERY_CASE.split(' ')).any(|it| it == key);
            let message = format!("`{key}` does not go with `{kind}`");
            self.require(fits, &at.key(key), &message, "remove it, or give it a case of its own")?;
        }
        Ok(())
    }

    /// The tests of one entry, each with its name and the data files that it needs.
    fn tests(
        &self,
        spec: &CaseSpec,
        part: &Part,
        at: &At,
    ) -> Result<Vec<(String, Test, Vec<String>)>> {
        if let Some(pattern) = &spec.files {
            let help = "remove `name`: each case is named by its file";
            self.require(
                spec.name.is_none(),
                &at.key("name"),
                "`name` does not go with `files`",
                help,
            )?;
            return self.piped(pattern, &self.dialogue(spec, part, at)?, &at.key("files"));
        }
        self.require(spec.name.is_some(), at, "the key `name` is missing", "add `name:` here")?;
        let name = spec.name.clone().unwrap_or_default().0;
        self.name(&name, &at.key("name"))?;
        let test = if let Some(task) = &spec.manual {
            Test::Manual(task.trim().into())
        } else if let Some(rule) = &spec.source {
            let asks = Rule { r#in: None, direct: false, ..rule.clone() } != Rule::default();
            self.require(
                asks,
                &at.key("source"),
                "this rule asks for nothing",
                "add a key such as `defines` or `contains`",
            )?;
            Test::Source(rule.clone())
        } else if spec.exists.is_some() || spec.differs_from.is_some() {
            self.require(
                spec.exists != Some(false),
                &at.key("exists"),
                "`exists` can only be true",
                "remove the case",
            )?;
            let template =
                spec.differs_from.as_ref().map(|it| self.file(it, &at.key("differs_from")));
            Test::File { template: template.transpose()? }
        } else if spec.call.is_some() || spec.calls.is_some() {
            Test::Calls(self.calls(spec, at)?)
        } else {
            Test::Dialogue(self.dialogue(spec, part, at)?)
        };
        Ok(vec![(name, test, Vec::new())])
    }

    fn lines(&self, spec: &CaseSpec, at: &At) -> Result<Vec<String>> {
        let lines = strings(&spec.input);
        let typable = |line: &String| {
            line.len() <= LONGEST_INPUT_LINE
                && !line.contains(|c: char| c.is_control() && c != '\t')
        };
        let help = format!(
            "give each line as an item of up to {LONGEST_INPUT_LINE} bytes, or use `files`"
        );
        self.require(
            lines.iter().all(typable),
            &at.key("input"),
            "this cannot be typed as one line",
            &help,
        )?;
        Ok(lines)
    }

    fn dialogue(&self, spec: &CaseSpec, part: &Part, at: &At) -> Result<Dialogue> {
        let checker = self.optional(&spec.checker, Role::Checker, &at.key("checker"))?;
        let drawing = spec.drawing == Some(true);
        let help = "add `checker`, with a program that reads the strokes";
        self.require(
            !drawing || checker.is_some(),
            &at.key("drawing"),
            "a drawing needs its own checker",
            help,
        )?;
        let checker = checker.or(part.checker.clone());
        let purpose = match &spec.rate {
            Some(rate) => {
                let at = at.key("rate");
                let known = part.comparer.facts.has(&rate.fact);
                self.require(
                    known,
                    &at.key("fact"),
                    "the part has no fact of this name",
                    "add it to `facts`",
                )?;
                self.require(
                    checker.is_some() && !drawing,
                    &at,
                    "`rate` needs a checker to judge each dialogue",
                    "add `checker`",
                )?;
                self.within(rate.at_most, 0.1, 99.9, &at.key("at_most"))?;
                self.within(rate.runs.into(), 1.0, 1e5, &at.key("runs"))?;
                Purpose::Rate(rate.clone())
            }
            None if drawing => Purpose::Drawing,
            None => Purpose::Text,
        };
        let writes = strings(&spec.writes);
        let inside = writes.iter().all(|name| disk::stays_inside(name));
        self.require(
            inside,
            &at.key("writes"),
            "this name leads out of the program's folder",
            "write a plain name",
        )?;
        let script = Script {
            input: Input::Typed(self.lines(spec, at)?),
            args: strings(&spec.args),
            supply: self.supply(&spec.supply, at)?,
            writes,
            wishes: spec.wish.clone().unwrap_or_default(),
            seed: spec.seed.unwrap_or(0),
            drawing,
        };
        Ok(Dialogue {
            script,
            exit: spec.exit.unwrap_or(0).into(),
            checker,
            purpose,
            ..Dialogue::default()
        })
    }

    fn piped(
        &self,
        pattern: &str,
        base: &Dialogue,
        at: &At,
    ) -> Result<Vec<(String, Test, Vec<String>)>> {
        let pattern = pattern.trim_start_matches("./");
        let help = "give a pattern such as `data/*.in`, from the folder of assignment.yaml";
        self.require(disk::stays_inside(pattern), at, "this is outside the assignment", help)?;
        let glob = GlobBuilder::new(pattern).literal_separator(true).build();
        let glob = glob
            .map_err(|error| self.document.error(at, error.to_string(), help))?
            .compile_matcher();
        let fixed = pattern.split(['*', '?', '[', '{']).next().unwrap_or_default();
        let mut paths = self.folder.list(disk::folder_of(fixed));
        paths.retain(|path| glob.is_match(path));
        self.require(!paths.is_empty(), at, &format!("no file matches `{pattern}`"), help)?;
        let case = |path: String| {
            let extension = disk::name_of(&path).rsplit_once('.').map_or(0, |it| it.1.len() + 1);
            let name = path[..path.len() - extension].to_owned();
            let mut dialogue = base.clone();
            dialogue.script.input = Input::Piped(self.file(&path, at)?);
            let answer = ["ans", "out"]
                .map(|it| format!("{name}.{it}"))
                .into_iter()
                .find(|it| self.folder.has(it));
            if let Some(answer) = &answer {
                dialogue.expected = Transcript::printed(text::lossy(&self.file(answer, at)?));
                dialogue.answered = true;
            }
            Ok((name, Test::Dialogue(dialogue), answer.into_iter().chain([path]).collect()))
        };
        paths.into_iter().map(case).collect()
    }

    fn calls(&self, spec: &CaseSpec, at: &At) -> Result<Calls> {
        let expression = spec.call.as_deref().map(str::trim);
        let one_line = expression.is_none_or(|it| !it.is_empty() && !it.contains('\n'));
        self.require(
            one_line,
            &at.key("call"),
            "a call is one expression on one line",
            "write one such as `add(2, 3)`",
        )?;
        let mut allow = spec.allow.clone().unwrap_or_default();
        let mut expected = Vec::new();
        if let (Some(expression), Some(returns)) = (expression, &spec.returns) {
            allow.extend([Allow::AnyOutput, Allow::AnyArguments]);
            let returned = Some(returns.trim().into());
            expected.push(Call { expression: expression.into(), returned, ..Call::default() });
        }
        let input = self.lines(spec, at)?;
        Ok(Calls {
            script: CallScript {
                unstarted: false,
                calls: expression.map(|it| (it.into(), input)).into_iter().collect(),
                supply: self.supply(&spec.supply, at)?,
                wishes: spec.wish.clone().unwrap_or_default(),
                seed: spec.seed.unwrap_or(0),
            },
            generator: self.optional(
                &spec.calls.clone().filter(|it| it.0 != super::FROM_GOLDEN),
                Role::Generator,
                &at.key("calls"),
            )?,
            checker: self.optional(&spec.checker, Role::Checker, &at.key("checker"))?,
            allow,
            answered: !expected.is_empty(),
            expected,
        })
    }
}

pub(super) fn strings(list: &Option<Vec<Scalar>>) -> Vec<String> {
    list.iter().flatten().map(|it| it.0.clone()).collect()
}

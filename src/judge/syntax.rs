//! A Python 2 or 3 file as a syntax tree, and the questions that are asked of one.

use std::collections::BTreeSet;

use tree_sitter::{Node, Parser, Tree};

pub struct Syntax {
    pub source: String,
    tree: Tree,
}

/// A node and everything in it, in the order of the text, at any depth.
pub fn within(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut stack = vec![node];
    std::iter::from_fn(move || {
        let node = stack.pop()?;
        stack.extend(children(node).into_iter().rev());
        Some(node)
    })
}

fn arguments(call: Node<'_>) -> Vec<Node<'_>> {
    call.child_by_field_name("arguments").map(children).unwrap_or_default()
}

pub fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).collect()
}

impl Syntax {
    pub fn parse(bytes: &[u8]) -> Self {
        let source =
            crate::text::Decoded::new(bytes).text.replace("\r\n", "\n").replace('\r', "\n");
        let mut parser = Parser::new();
        parser
            .set_language(&tree_sitter_python::LANGUAGE.into())
            .expect("the grammar fits the library");
        let tree = parser.parse(&source, None).expect("parsing is never cancelled");
        Self { source, tree }
    }

    pub fn root(&self) -> Node<'_> {
        self.tree.root_node()
    }

    pub fn text(&self, node: Node) -> &str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    pub fn field(&self, node: Node, field: &str) -> &str {
        node.child_by_field_name(field).map_or("", |it| self.text(it))
    }

    pub fn all(&self, kind: &'static str) -> impl Iterator<Item = Node<'_>> {
        within(self.root()).filter(move |node| node.kind() == kind)
    }

    /// Each name that an import binds, with the dotted name that it stands for.
    pub fn imports(&self) -> Vec<Import<'_>> {
        let mut imports = Vec::new();
        for node in self.all("import_statement").chain(self.all("import_from_statement")) {
            let from = node
                .child_by_field_name("module_name")
                .map_or(String::new(), |it| format!("{}.", self.text(it)));
            let mut names: Vec<Node> =
                node.children_by_field_name("name", &mut node.walk()).collect();
            names.extend(children(node).into_iter().filter(|it| it.kind() == "wildcard_import"));
            imports.extend(names.into_iter().map(|name| match name.kind() {
                "aliased_import" => Import {
                    bound: self.field(name, "alias"),
                    full: from.clone() + self.field(name, "name"),
                    node,
                },
                _ => Import { bound: self.text(name), full: from.clone() + self.text(name), node },
            }));
        }
        imports
    }

    fn calls_to(&self, name: &str) -> impl Iterator<Item = Node<'_>> {
        self.all("call").filter(move |call| self.field(*call, "function") == name)
    }

    /// What only Python 2 can run, if the file has any. `crashed` is what it did under Python 3.
    pub fn needs_python2(&self, crashed: bool) -> Option<&'static str> {
        let statement =
            self.all("print_statement").any(|it| !self.text(it)[5..].trim_start().starts_with('('));
        let undefined = |name| {
            self.calls_to(name).next().is_some()
                && !self.all("assignment").any(|it| self.field(it, "left") == name)
        };
        if self.needs_python3() {
            None
        } else if statement {
            Some("`print` without brackets")
        } else if undefined("raw_input") {
            Some("`raw_input`")
        } else if undefined("xrange") {
            Some("`xrange`")
        } else {
            (crashed && self.reads_bare_numbers()).then_some("numbers from a bare `input()`")
        }
    }

    /// Whether nothing that `input` gives is converted, at once or by way of a variable.
    fn reads_bare_numbers(&self) -> bool {
        let is_input =
            |node: &Node| node.kind() == "call" && self.field(*node, "function") == "input";
        let answers = self
            .all("assignment")
            .filter(|it| it.child_by_field_name("right").is_some_and(|it| is_input(&it)));
        let answers: BTreeSet<&str> = answers.map(|it| self.field(it, "left")).collect();
        let conversions = ["int", "float", "eval"].into_iter().flat_map(|name| self.calls_to(name));
        let mut converted = conversions
            .flat_map(arguments)
            .map(|it| self.text(it).split(['.', '(']).next().unwrap_or_default());
        self.calls_to("input").next().is_some()
            && !converted.any(|it| it == "input" || answers.contains(it))
    }

    fn needs_python3(&self) -> bool {
        let future = self.all("future_import_statement").next().is_some();
        let keywords = self.calls_to("print").flat_map(arguments).any(|it| {
            it.kind() == "keyword_argument"
                && ["end", "sep", "file", "flush"].contains(&self.field(it, "name"))
        });
        let newer = ["interpolation", "nonlocal_statement", "named_expression", "typed_parameter"];
        (keywords && !future) || within(self.root()).any(|it| newer.contains(&it.kind()))
    }
}

pub struct Import<'s> {
    /// `*` for a wildcard.
    pub bound: &'s str,
    pub full: String,
    pub node: Node<'s>,
}

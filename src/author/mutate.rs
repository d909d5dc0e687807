//! Plants one realistic bug at a time in Python source.

use tree_sitter::Node;

use crate::judge::syntax::{Syntax, children, within};

pub struct Mutant {
    pub source: String,
    /// Counted from 1.
    pub line: usize,
    pub kind: &'static str,
    /// The first changed line, before and after, without indentation.
    pub change: (String, String),
}

const SWAPS: [(&str, &[&str], &str); 18] = [
    ("<", &["<=", ">"], "a flipped comparison"),
    ("<=", &["<", ">="], "a flipped comparison"),
    (">", &[">=", "<"], "a flipped comparison"),
    (">=", &[">", "<="], "a flipped comparison"),
    ("==", &["!="], "a flipped comparison"),
    ("!=", &["=="], "a flipped comparison"),
    ("in", &["not in"], "a flipped comparison"),
    ("not in", &["in"], "a flipped comparison"),
    ("and", &["or"], "another operator"),
    ("or", &["and"], "another operator"),
    ("+", &["-"], "another operator"),
    ("-", &["+"], "another operator"),
    ("*", &["+"], "another operator"),
    ("/", &["//"], "another operator"),
    ("//", &["/"], "another operator"),
    ("%", &["//"], "another operator"),
    ("+=", &["-=", "="], "another operator"),
    ("-=", &["+="], "another operator"),
];

pub fn mutants(syntax: &Syntax) -> Vec<Mutant> {
    let source = &syntax.source;
    let plant = |(node, new, kind): (Node, String, &'static str)| {
        let mutated = [&source[..node.start_byte()], &new, &source[node.end_byte()..]].concat();
        let row = node.start_position().row;
        let [before, after] =
            [source, &mutated].map(|it| it.lines().nth(row).unwrap_or_default().trim().to_owned());
        Mutant { source: mutated, line: row + 1, kind, change: (before, after) }
    };
    within(syntax.root()).flat_map(|node| bugs(syntax, node)).map(plant).collect()
}

/// Each a node to replace, its new text, and the kind of bug.
fn bugs<'s>(syntax: &Syntax, node: Node<'s>) -> Vec<(Node<'s>, String, &'static str)> {
    let text = syntax.text(node);
    let field = |name| node.child_by_field_name(name);
    match node.kind() {
        "binary_operator" if field("left").is_some_and(|it| it.kind() == "string") => Vec::new(),
        "comparison_operator" | "boolean_operator" | "binary_operator" | "augmented_assignment" => {
            let swaps = |operator: Node<'s>| {
                let swap = SWAPS.iter().filter(move |it| it.0 == operator.kind());
                swap.flat_map(move |(_, news, kind)| {
                    news.iter().map(move |new| (operator, (*new).to_owned(), *kind))
                })
            };
            children(node).into_iter().flat_map(swaps).collect()
        }
        "integer" => {
            let near =
                text.parse::<i64>().into_iter().flat_map(|it| [it.saturating_add(1), it - 1]);
            near.map(|it| (node, it.to_string(), "an off-by-one")).collect()
        }
        "true" => vec![(node, "False".into(), "a flipped truth value")],
        "false" => vec![(node, "True".into(), "a flipped truth value")],
        "not_operator" => vec![(node, syntax.field(node, "argument").into(), "a dropped `not`")],
        "if_statement" | "elif_clause" => field("condition")
            .map(|it| (it, "False".into(), "a dropped branch"))
            .into_iter()
            .collect(),
        "while_statement"
            if !within(node)
                .any(|it| ["break_statement", "continue_statement"].contains(&it.kind())) =>
        {
            node.child(0).map(|it| (it, "if".into(), "`if` for `while`")).into_iter().collect()
        }
        "expression_statement" if node.child(0).is_some_and(|it| it.kind() == "string") => {
            Vec::new()
        }
        "expression_statement"
        | "return_statement"
        | "break_statement"
        | "continue_statement"
        | "print_statement" => {
            vec![(node, "pass".into(), "a dropped statement")]
        }
        _ => Vec::new(),
    }
}

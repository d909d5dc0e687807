//! JUnit XML: a suite for each submission, and a test for each case.

use std::path::Path;

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::student_text;
use crate::disk;
use crate::results::{CaseResult, Graded, Results, Verdict};
use crate::text::one_line;

pub fn write(path: &Path, results: &Results) -> Result<()> {
    let mut report = Report::new(one_line(&results.assignment));
    report.add_test_suites(results.submissions.iter().map(suite));
    disk::write_with(path, |writer| Ok(report.serialize(writer)?))
}

fn suite(graded: &Graded) -> TestSuite {
    let test = |case: &CaseResult, counts: bool| {
        let mut status = match case.verdict {
            Verdict::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
            _ if counts => TestCaseStatus::non_success(NonSuccessKind::Failure),
            _ if case.verdict.keeps_points() => TestCaseStatus::success(),
            // What costs no point fails no build, as with the exit status of `check`.
            _ => TestCaseStatus::skipped(),
        };
        status.set_type(case.verdict.to_string()).set_message(one_line(&case.message));
        if case.detail.is_some() {
            status.set_description(student_text::plain_case(graded, case));
        }
        let mut test = TestCase::new(one_line(&case.id), status);
        test.set_classname(one_line(&graded.id));
        test
    };
    let mut suite = TestSuite::new(one_line(&graded.id));
    suite.add_test_cases(graded.cases.iter().map(|case| test(case, case.lost() > 0.0)));
    suite
        .add_test_cases(graded.deep.iter().flat_map(|it| &it.fault).map(|fault| test(fault, true)));
    suite
}

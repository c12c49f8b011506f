//! Grading against measurements built by hand, so that no compiler is involved.

use crate::bench::Run;
use crate::fact::Fact;
use crate::grade::*;
use crate::kinds::choice::{Alternative, Choice, RightOptions, Truth};
use crate::question::Key;
use base::Job;
use base::measurement::{
    AliasReason, AliasVerdict, ExpressionFacts, FunctionFacts, Location, LoopFacts, Status,
    VariableFacts,
};
use base::measurement::{Finding, Measurement};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestCaseResult, TestRunner};
use std::time::{Duration, Instant};

/// Tries a property on one fixed seed, or on more and more seeds for `ASIF_FUZZ_MINUTES`.
pub fn fuzz<S: Strategy>(strategy: S, property: impl Fn(S::Value) -> TestCaseResult) {
    let minutes = std::env::var("ASIF_FUZZ_MINUTES").map_or(0.0, |text| text.parse().unwrap());
    let deadline = Instant::now() + Duration::from_secs_f64(minutes * 60.0);
    for seed in (0..).take_while(|&seed| seed == 0 || Instant::now() < deadline) {
        let rng_seed = RngSeed::Fixed(seed);
        let config =
            Config { rng_seed, cases: 500, failure_persistence: None, ..Config::default() };
        if let Err(failure) = TestRunner::new(config).run(&strategy, &property) {
            panic!("seed {seed}: {failure}");
        }
    }
}

fn run(status: Status) -> Run {
    let step = ExpressionFacts {
        extent: None,
        expression: "*step".into(),
        line: 3,
        loads: 500,
        stores: 0,
    };
    let fill = FunctionFacts {
        slots: 2,
        slot_bytes: 12,
        calls: 1,
        loads: 1000,
        stores: 501,
        callees: [("free".into(), 3)].into(),
        loops: vec![LoopFacts {
            iterations: 500,
            loads: 999,
            loads_per_iteration: 2.0,
            ..Default::default()
        }],
        expressions: vec![step],
        variables: vec![VariableFacts {
            name: "i".into(),
            line: 2,
            location: Location::OptimizedOut,
        }],
        auto_init_bytes: Some(64),
        ..FunctionFacts::default()
    };
    let measurement = Measurement {
        status,
        exit_code: (status == Status::Exited).then_some(7),
        functions: [("fill".into(), fill)].into(),
        removed_functions: vec!["helper".into()],
        findings: vec![
            Finding::Instructions([("phi".into(), 2)].into()),
            Finding::Alias { verdict: AliasVerdict::No, reason: AliasReason::DifferentTypes },
            Finding::Unanswered("there is no such pass".into()),
        ],
        ..Measurement::default()
    };
    let probed = ["fill.ir[mem2reg].phi", "fill.alias[a[f(1, 2)], *b]", "fill.ir[absent].phi"];
    let probes = probed.map(|fact| fact.parse::<Fact>().unwrap().probe().unwrap()).into();
    Run { job: Job { probes, ..Job::new(Vec::new(), Default::default()) }, measurement }
}

fn look_up(fact: &str, status: Status) -> Result<String, String> {
    Value::of(&fact.parse()?, &run(status)).map(|value| value.to_string())
}

#[track_caller]
fn check(
    judge: impl Fn(&str) -> Judgement,
    correct: &[&str],
    incorrect: &[&str],
    invalid: &[&str],
) {
    for answer in correct {
        assert_eq!(judge(answer), Judgement::Correct, "{answer:?}");
    }
    for answer in incorrect {
        assert!(
            matches!(judge(answer), Judgement::Incorrect(_)),
            "{answer:?}: {:?}",
            judge(answer)
        );
    }
    for answer in invalid {
        assert!(matches!(judge(answer), Judgement::Invalid(_)), "{answer:?}: {:?}", judge(answer));
    }
}

#[test]
fn each_fact_reads_its_own_field() {
    for (fact, value) in [
        ("fill.slots", "2"),
        ("fill.slot_bytes", "12"),
        ("fill.calls", "1"),
        ("fill.loads", "1000"),
        ("fill.stores", "501"),
        ("fill.loads[ (* step) ]", "500"),
        ("fill.stores[*step]", "0"),
        ("fill.loop[1].iterations", "500"),
        ("fill.loop[1].loads", "999"),
        ("fill.loop[1].loads_per_iteration", "2"),
        ("fill.callees.free", "3"),
        ("fill.callees.memset", "0"),
        ("helper.calls", "0"),
        ("fill.ir[mem2reg].phi", "2"),
        ("fill.ir[mem2reg].alloca", "0"),
        ("fill.alias[a[f(1, 2)],*b]", "no"),
        ("fill.alias[a[f(1, 2)], *b].reason", "different-types"),
        ("fill.location[i]", "optimized-out"),
        ("fill.auto_init_bytes", "64"),
        ("exit_code", "7"),
        ("status", "exited"),
    ] {
        assert_eq!(look_up(fact, Status::Exited).as_deref(), Ok(value), "{fact}");
    }
}

#[test]
fn what_cannot_be_measured_is_never_a_zero() {
    for (fact, status, reason) in [
        ("fil.loads", Status::Exited, "did you mean `fill`?"),
        ("fill.loop[2].loads", Status::Exited, "has 1 loop"),
        ("fill.loads[*stop]", Status::Exited, "did you mean `*step`?"),
        ("helper.asm", Status::Exited, "deleted"),
        ("fill.ir[absent].phi", Status::Exited, "no such pass"),
        ("fill.location[j]", Status::Exited, "no variable `j`"),
        ("fill.loads", Status::Timeout, "timeout"),
        ("stdout", Status::Limit, "limit"),
        ("exit_code", Status::Signal, "no exit code"),
        ("fill.slots", Status::CompileError, "does not compile"),
    ] {
        let message = look_up(fact, status).unwrap_err();
        assert!(message.contains(reason), "{fact}: {message}");
    }
    assert_eq!(look_up("fill.slots", Status::Timeout).as_deref(), Ok("2"));
}

#[test]
fn numbers_are_graded_by_meaning() {
    check(
        |answer| Value::Count(1000).judge(answer),
        &[
            "1000",
            " 1,000 ",
            "0x3E8",
            "0X3e8",
            "1_000",
            "1 000",
            "1\u{202f}000",
            "+1000",
            "1000.0",
            "1e3",
            "1000.",
            "`1000`",
            "1000 Loads",
            "01000",
        ],
        &["999", "-1000", "1000.5", "0x1000", "100", "once", "99999999999999999999999999999999"],
        &[
            "",
            " ",
            "many",
            "1,00",
            "10,00",
            "1.000",
            "1000 or 1",
            "1 0 0 0",
            "1k",
            "0x",
            "nan",
            "inf",
            "e3",
            "1/0",
            "--1000",
        ],
    );
    check(
        |answer| Value::Count(0).judge(answer),
        &["0", "-0", "none", "Zero", "0x0"],
        &["1"],
        &["", "."],
    );
}

#[test]
fn a_mean_may_be_rounded_but_not_far() {
    let third = |answer: &str| Value::Mean(1.0 / 3.0).judge(answer);
    check(third, &["1/3", "0.33", ".3333"], &["0.3", "0", "0.34", "0.330"], &["0,33"]);
    check(|answer| Value::Mean(2.0).judge(answer), &["2", "2.000"], &["2.01", "1.999"], &[]);
}

#[test]
fn output_is_compared_word_by_word() {
    let printed = |text: &'static str| move |answer: &str| Value::Stdout(text.into()).judge(answer);
    let same = ["a 1 b", "a  1\r\nb\r\n", "\"a 1\\nb\\n\""];
    check(printed("a 1\nb\n"), &same, &["A 1 B", "a1b", "a 1", "nothing"], &[""]);
    check(printed("1500\n"), &["1,500", "0x5dc"], &["1501", "01500", "1500.0"], &[]);
    check(printed("1 500\n"), &["1 500"], &["1500"], &[]);
    check(printed(""), &["", "Nothing", "\"\""], &["0"], &[]);
}

#[test]
fn a_status_has_everyday_names() {
    let judge = |answer: &str| Value::Term(term::STATUSES, "timeout".into()).judge(answer);
    check(
        judge,
        &["timeout", " Time-out ", "hangs"],
        &["exited", "crash", "compile error"],
        &["", "0"],
    );
}

#[test]
fn every_kind_of_undefined_behaviour_can_be_given() {
    for kind in <base::checking::Kind as strum::VariantNames>::VARIANTS {
        assert_eq!(
            term::judge(term::UNDEFINED_BEHAVIOURS, kind, kind),
            Judgement::Correct,
            "{kind}"
        );
    }
}

#[test]
fn anybody_may_write_a_formula() {
    let key = Value::Count(999);
    check(
        |text| key.judge_expectation(text),
        &["2 * 500 - 1", "1998/2", "900+99"],
        &["2*500"],
        &["n"],
    );
    check(|text| key.judge(text), &["2 * 500 - 1"], &["2 * 500"], &["2 * n - 1"]);
}

fn choice(conditions: &[(&str, &str)], several: bool) -> Result<RightOptions, String> {
    let option = |&(text, when): &(&str, &str)| Alternative {
        text: text.into(),
        truth: Truth::Measured(when.parse().unwrap()),
        why: None,
    };
    let options: Vec<_> = conditions.iter().map(option).collect();
    Choice::new(options, several).right_options(&run(Status::Exited))
}

#[test]
fn measurement_picks_the_right_options() {
    let options =
        [("2", "fill.slots < 2"), ("In `memory`", "fill.slots >= 2"), ("1", "status != exited")];
    let one = choice(&options, false).unwrap();
    check(
        |answer| one.judge(answer),
        &["b", "(B)", "in memory."],
        &["a", "2", "1"],
        &["", "d", "a, b", "3"],
    );
    let options = [("x", "fill.calls = 1"), ("y", "fill.calls > 1"), ("z", "exit_code == 3 + 4")];
    let two = choice(&options, true).unwrap();
    check(|answer| two.judge(answer), &["a,c", "c and a", "AC"], &["a", "a b c"], &["cab", "a, d"]);
    assert!(choice(&options, false).is_err_and(|why| why.contains("`several`")));
    assert!(choice(&options[1..2], true).is_err_and(|why| why.contains("no option")));
}

#[test]
fn fuzz_every_spelling_of_a_number_means_that_number() {
    fuzz((0..1i128 << 40, 0..2i128, 0..4usize), |(number, error, form)| {
        let digits = number.to_string().into_bytes();
        let groups: Vec<_> = digits.rchunks(3).rev().map(String::from_utf8_lossy).collect();
        let spellings = [
            format!(" {number}\n"),
            format!("{number:#X}"),
            groups.join(","),
            format!("{number}.0"),
        ];
        prop_assert_eq!(
            Value::Count(number + error).judge(&spellings[form]),
            Judgement::of(error == 0)
        );
        Ok(())
    });
}

#[test]
fn fuzz_no_text_is_the_answer_to_two_counts() {
    let options = choice(&[("é", "fill.calls = 1"), ("y", "fill.calls > 1")], true).unwrap();
    fuzz(r"([0-9]{1,4}|[ ,._/eaxb+-]|0x|\PC){0,8}", |answer| {
        let counts = (0..4).filter(|&n| Value::Count(n).judge(&answer) == Judgement::Correct);
        prop_assert!(counts.count() <= 1);
        for value in [
            Value::Mean(0.5),
            Value::Stdout("12\n".into()),
            Value::Term(term::STATUSES, "limit".into()),
        ] {
            prop_assert_eq!(
                value.judge(&answer) == Judgement::Correct,
                value.judge(&format!(" {answer} ")) == Judgement::Correct
            );
        }
        prop_assert!(
            options.judge(&answer) != Judgement::Correct
                || answer.to_lowercase().contains(['a', 'é'])
        );
        Ok(())
    });
}

#[test]
fn ordinary_typing_is_read() {
    let term = |vocabulary, name: &str| Value::Term(vocabulary, name.into());
    let cases: [(Value, &[&str]); _] = [
        (Value::Stdout("can't: -5\n".into()), &["can’t: −5", "can’t:\u{a0}–5"]),
        (Value::Stdout("\"a\" -- b...\n".into()), &["“a” — b…"]),
        (Value::Stdout("-5\n".into()), &["–5"]),
        (Value::Count(10), &["line 10", "On line 10.", "subject.c:10", "１０"]),
        (Value::Count(301), &["300+1", "3 × 100 + 1", "3x100+1", "2 * (150 + 1) - 1 = 301 loads"]),
        (
            term(term::STATUSES, "signal"),
            &["segfault", "SIGSEGV", "Segmentation fault", "It crashes."],
        ),
        (term(term::STATUSES, "timeout"), &["infinite loop", "An infinite loop", "it never ends"]),
        (term(term::UNDEFINED_BEHAVIOURS, "use-after-free"), &["heap-use-after-free"]),
        (term(term::UNDEFINED_BEHAVIOURS, "dangling-stack"), &["stack-use-after-scope"]),
    ];
    for (value, answers) in cases {
        for answer in answers {
            assert_eq!(value.judge(answer), Judgement::Correct, "{answer}");
        }
    }
    for unclear in ["3-5", "300+1 = 300", "300 or 301", "n + 1", "3(1)"] {
        assert!(matches!(Value::Count(301).judge(unclear), Judgement::Invalid(_)), "{unclear}");
    }
}

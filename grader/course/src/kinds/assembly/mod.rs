//! Assembly questions: the answer is one function of the subject, written in assembly.
//!
//! It is assembled and linked in that function's place, and [judged](judge) by what the program then does
//! under each driver and by what it costs. It always runs on the emulator, so that a mistake has the same
//! consequence for everybody.

mod judge;

use super::Keys;
use crate::bench::Run;
use crate::fact::{Condition, Fact, Metric};
use crate::format::Fault;
use crate::format::values::Text;
use crate::grade::{Graded, Judgement};
use crate::kinds::not_a_text;
use crate::question::{
    AnswerField, Comparison, Filler, Posed, QuestionKind, Terms, Validation, ensure_built, unbuilt,
};
use crate::text::{counted, pattern};
use anyhow::{Result, ensure};
use asm::mnemonic::Mnemonic;
use base::measurement::FunctionFacts;
use base::{Assumption, ExecutorKind, Job, Level, Source, library};
use judge::ValidAssembly;
use schemars::JsonSchema;
use serde::Deserialize;
use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

const FILE: &str = "answer.s";

#[derive(Debug, Deserialize, JsonSchema)]
pub struct AssemblyKeys {
    /// Makes an assembly question: the function of the subject to be written in assembly.
    #[schemars(with = "Option<String>")]
    assembly: Text,
    /// For an assembly question, how many instructions an answer may have.
    most_instructions: Option<usize>,
    /// For an assembly question, the file that the learner begins with.
    #[schemars(with = "Option<String>")]
    starter: Option<Text>,
    // A rewrite has these too, and describes them.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    require: Vec<Text>,
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    forbid: Vec<Text>,
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    must_use: Vec<Text>,
    #[schemars(with = "Option<String>")]
    solution: Option<Text>,
    #[schemars(with = "Option<String>")]
    hidden: Option<Text>,
}

impl Keys for AssemblyKeys {
    fn fill(&self, filler: &Filler, _: Range<usize>) -> Result<Arc<dyn QuestionKind>, Fault> {
        let function = filler.text(&self.assembly)?;
        let costs: Vec<Condition> = filler.parse_all(&self.require)?;
        if let Some((_, written)) =
            costs.iter().zip(&self.require).find(|it| !is_a_cost(&it.0.fact, &function))
        {
            let why = format!(
                "of assembly, one can require `stack_bytes`, and of `{function}` its `executed`, `loads`, `stores`, `cache_misses` and `callees`"
            );
            return Err(filler.fault(written.span(), &why));
        }
        let solution = self
            .solution
            .as_ref()
            .ok_or_else(|| filler.fault(self.assembly.span(), "give a `solution` in assembly"))?;
        let starter = self
            .starter
            .as_ref()
            .map_or(format!("{function}:\n    ret\n"), |name| filler.file(name).text);
        Ok(Arc::new(AssemblyTask {
            starter: Source::new(FILE, starter),
            solution: filler.file(solution).text,
            hidden: self.hidden.as_ref().map(|name| filler.file(name)),
            most_instructions: self.most_instructions,
            forbidden: filler.parse_all(&self.forbid)?,
            demanded: filler.parse_all(&self.must_use)?,
            function,
            costs,
        }))
    }

    fn files(&self) -> Vec<&Text> {
        self.solution.iter().chain(&self.hidden).chain(&self.starter).collect()
    }

    fn span(&self) -> Option<Range<usize>> {
        Some(self.assembly.span())
    }
}

/// Assembly has no expressions, loops or slots to count by.
fn is_a_cost(fact: &Fact, function: &str) -> bool {
    match fact {
        Fact::Function(
            name,
            Metric::Executed
            | Metric::Traffic(_, None)
            | Metric::CacheMisses(None)
            | Metric::Callee(_),
        ) => name == function,
        other => *other == Fact::StackBytes,
    }
}

/// What an answer may be made to use, or to do without.
#[derive(Debug)]
enum Usage {
    /// As the author spelled it, and under its one name.
    Mnemonic(String, String),
    /// `cmov` or `set`, under any condition.
    Conditional(String),
    Branch,
}

impl FromStr for Usage {
    type Err = String;

    fn from_str(text: &str) -> Result<Usage, String> {
        match Mnemonic::parse(&text.to_lowercase()) {
            _ if text == "branch" => Ok(Usage::Branch),
            _ if ["cmov", "set"].contains(&text) => Ok(Usage::Conditional(text.into())),
            Some(mnemonic) if text != "loop" => Ok(Usage::Mnemonic(text.into(), mnemonic.name)),
            _ => Err(format!("`{text}` is not a mnemonic or `branch`")),
        }
    }
}

impl Usage {
    fn is_in(&self, instruction: &str) -> bool {
        let word = instruction.trim_start_matches("lock ").split(' ').next().unwrap_or_default();
        match self {
            Usage::Mnemonic(_, name) => Mnemonic::parse(word).is_some_and(|it| it.name == *name),
            Usage::Conditional(stem) => word.starts_with(stem),
            Usage::Branch => word.starts_with('j') || instruction.starts_with("call *"),
        }
    }

    fn was_run(&self, run: &Run) -> bool {
        written(run)
            .flat_map(|it| &it.1.listing)
            .any(|it| it.executions > 0 && self.is_in(&it.text))
    }

    fn markdown(&self) -> String {
        match self {
            Usage::Mnemonic(spelling, _) | Usage::Conditional(spelling) => format!("`{spelling}`"),
            Usage::Branch => "a jump".into(),
        }
    }
}

#[derive(Debug)]
struct AssemblyTask {
    function: String,
    starter: Source,
    solution: String,
    /// A second driver. Nothing of it, or of what it prints, may reach a learner.
    hidden: Option<Source>,
    costs: Vec<Condition>,
    most_instructions: Option<usize>,
    forbidden: Vec<Usage>,
    demanded: Vec<Usage>,
}

impl AssemblyTask {
    /// The function's label may be left out. It goes on the first line, so that every line keeps its number.
    fn job(&self, Posed { variant, question, .. }: Posed, answer: &str, driver: &Source) -> Job {
        let mut labels = pattern!(r"(?m)^\W*?(\w+)(?:\([^)\n]*\))?:").captures_iter(answer);
        let label = if labels.any(|it| it[1] == self.function) {
            String::new()
        } else {
            format!("{}: ", self.function)
        };
        let mut job = variant.job_of(question, &Source::new(FILE, label + answer), driver);
        job.limits.executor = Some(ExecutorKind::Emulated);
        job
    }

    /// The program as the source has it, which is what an answer must behave like.
    fn model(&self, Posed { variant, question, .. }: Posed, driver: &Source) -> Job {
        let job = variant.job_of(question, &variant.subject, driver);
        Job { flags: job.flags.assuming(Assumption::AtLevel(Level::O0)), ..job }
    }

    /// Why the answer may not be linked with the program, if it takes or uses a name that is not its to.
    fn trespass(&self, posed: Posed, built: &Run) -> Result<Option<String>> {
        let driver = &posed.variant.driver;
        let (model, solved) = (
            posed.bench.compile(self.model(posed, driver))?,
            posed.bench.compile(self.job(posed, &self.solution, driver))?,
        );
        ensure_built(&model, "the subject")?;
        let original =
            model.measurement.functions.get(&self.function).filter(|it| it.file != driver.name);
        ensure!(original.is_some(), "the subject defines no function `{}`", self.function);
        let is_taken =
            |name: &str| model.measurement.functions.contains_key(name) || library::provides(name);
        if let Some((name, _)) = written(built).find(|it| *it.0 != self.function && is_taken(it.0))
        {
            return Ok(Some(format!(
                "`{name}` is a name that the program has already. Call yours something else."
            )));
        }
        let is_allowed = |name: &String| {
            let mut authors = original.into_iter().chain(written(&solved).map(|it| it.1));
            name.starts_with('.')
                || written(built).any(|it| it.0 == name)
                || authors.any(|it| it.references.contains(name))
        };
        let foreign = written(built).flat_map(|it| &it.1.references).find(|it| !is_allowed(it));
        Ok(foreign
            .map(|name| format!("The function in C does not use `{name}`, and nor may yours.")))
    }
}

/// The functions of the answer.
fn written(run: &Run) -> impl Iterator<Item = (&String, &FunctionFacts)> {
    run.measurement.functions.iter().filter(|it| it.1.file == FILE)
}

impl QuestionKind for AssemblyTask {
    fn name(&self) -> &'static str {
        "assembly"
    }

    fn field(&self) -> AnswerField<'_> {
        AnswerField::File(&self.starter)
    }

    fn instructions(&self) -> &'static str {
        "The function in AT&T or Intel syntax, keeping to the calling convention"
    }

    fn facts(&self) -> Vec<&Fact> {
        self.costs.iter().map(|it| &it.fact).collect()
    }

    fn validate<'a>(&'a self, posed: Posed<'a>, text: &str) -> Result<Validation<'a>> {
        let invalid = |why: String| Ok(Validation::Invalid(Graded::invalid(why)));
        if let Some(flaw) = not_a_text(text, "the instructions") {
            return Ok(Validation::Invalid(flaw));
        }
        let bench = posed.bench_for(text, &self.solution);
        let built = bench.compile(self.job(posed, text, &posed.variant.driver))?;
        if let Some(why) = self.trespass(posed, &built)? {
            return invalid(why);
        }
        Ok(match unbuilt(&built) {
            Some(flaw) => Validation::Invalid(flaw),
            None => Validation::Valid(Box::new(ValidAssembly {
                posed,
                task: self,
                text: text.into(),
                bench,
                built,
            })),
        })
    }

    fn solution(&self, _: Posed) -> Result<String> {
        Ok(self.solution.clone())
    }

    fn is_task(&self) -> bool {
        true
    }

    fn terms(&self) -> Terms<'_> {
        let mut all = vec![format!("`{}` behaves as it does in C", self.function)];
        all.extend(self.costs.iter().map(|it| format!("`{}`", it.text)));
        all.extend(
            self.most_instructions.map(|most| format!("at most {}", counted(most, "instruction"))),
        );
        all.extend(self.demanded.iter().map(|it| format!("use {}", it.markdown())));
        all.extend(self.forbidden.iter().map(|it| format!("do without {}", it.markdown())));
        Terms { requirements: all, ..Terms::default() }
    }

    fn authors_answer(&self) -> Option<(&'static str, &str)> {
        Some(("solution", &self.solution))
    }

    fn vet(&self, posed: Posed) -> Result<String> {
        ensure!(
            posed.grade_on_trust(&self.starter.text)?.judgement != Judgement::Correct,
            "the starter already passes"
        );
        Ok("the solution passes, and the starter does not".into())
    }

    fn advice(&self, _: Posed) -> Option<&'static str> {
        self.hidden.is_none().then_some("has no `hidden` driver, so a hard-coded answer passes")
    }

    fn has_hidden_input(&self) -> bool {
        self.hidden.is_some()
    }

    fn authors_programs<'a>(
        &'a self,
        Posed { variant, .. }: Posed<'a>,
    ) -> Vec<(&'a Source, &'a Source)> {
        [&variant.driver]
            .into_iter()
            .chain(&self.hidden)
            .map(|driver| (&variant.subject, driver))
            .collect()
    }

    fn program(&self, posed: Posed, answer: &str) -> Job {
        self.job(posed, answer, &posed.variant.driver)
    }

    fn comparisons(&self, _: Posed) -> Vec<Comparison> {
        Vec::new()
    }
}

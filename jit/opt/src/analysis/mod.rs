//! Questions about a function that passes ask without changing it.
//!
//! Its numbers: [`induction`], [`range`].
//! Its memory, each building on the last: [`library`], [`summary`], [`mod@effects`], [`location`],
//! [`escape`], [`alias`], [`dependence`].

mod alias;
mod dependence;
mod effects;
mod escape;
mod induction;
mod library;
mod location;
mod range;
mod summary;

pub use alias::Aliases;
pub use dependence::{BUDGET, Blocker, DependenceSearch, Provider, undisturbed_since};
pub use effects::{Effects, effects};
pub use escape::{Escapes, Root, Usage, roots, usages};
pub use induction::{ExitTest, Induction, TripCount, is_finite};
pub use library::Builtin;
pub use location::{Address, Extent, Location, Term, object_accessed};
pub use range::{Interval, KnownRanges, Overflow, is_equality, possible_bits};
pub use summary::{ArgumentSummary, ModRef, Summary, UnitSummary};

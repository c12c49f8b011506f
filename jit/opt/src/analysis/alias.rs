//! Alias analysis: can these two accesses touch the same bytes, and how do we know?
//!
//! The rules are tried in order, and the first that decides gives the answer and its reason:
//!
//! 1. Addresses with the same base and indices are compared by their offsets.
//! 2. Pointers into different objects never meet, and a pointer that came from elsewhere cannot
//!    reach an object that is still [private](super::escape).
//! 3. An inlined call keeps the promise of its `restrict` parameters.
//! 4. An object is accessed only through its own type, or through `char` (C17 6.5p7).
//!
//! An answer speaks of one moment. A value in a loop is a different number on each iteration, so
//! whoever asks across iterations must first check [`Location::is_fixed_around`].

use super::escape::{Escapes, Root, roots};
use super::{Extent, Location, ModRef, UnitSummary, effects};
use base::flags::Flags;
use base::measurement::{AliasReason as Reason, AliasVerdict as Verdict};
use ir::flow::Cfg;
use ir::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AliasResult {
    pub verdict: Verdict,
    pub reason: Reason,
}

impl AliasResult {
    fn no(reason: Reason) -> AliasResult {
        AliasResult { verdict: Verdict::No, reason }
    }

    fn may(reason: Reason) -> AliasResult {
        AliasResult { verdict: Verdict::May, reason }
    }
}

pub struct Aliases<'a> {
    pub unit: &'a UnitSummary,
    pub escapes: Escapes,
    flags: &'a Flags,
}

impl<'a> Aliases<'a> {
    pub fn new(
        function: &Function,
        cfg: &Cfg,
        unit: &'a UnitSummary,
        flags: &'a Flags,
    ) -> Aliases<'a> {
        Aliases { unit, escapes: Escapes::new(function, cfg, unit), flags }
    }

    pub fn alias(&self, function: &Function, one: &Location, other: &Location) -> AliasResult {
        let stands =
            |answer: &AliasResult| answer.verdict != Verdict::No || self.uses(answer.reason);
        if let Some(answer) = by_offsets(one, other).filter(stands) {
            return answer;
        }
        let objects = self.by_objects(function, one.address.base, other.address.base);
        if objects.verdict == Verdict::No {
            return objects;
        }
        let promised = by_restrictions(&one.access, &other.access).filter(stands);
        promised.or_else(|| by_types(&one.access, &other.access).filter(stands)).unwrap_or(objects)
    }

    /// Why `instruction` may do what `wanted` says to `location`, if it may.
    pub fn may_touch(
        &self,
        function: &Function,
        instruction: Value,
        location: &Location,
        wanted: ModRef,
    ) -> Option<Reason> {
        let op = &function[instruction].op;
        if !effects(function, self.unit, instruction).memory.meets(wanted) {
            return None;
        }
        let overlap = |touched: Location| {
            let answer = self.alias(function, &touched, location);
            (answer.verdict != Verdict::No).then_some(answer.reason)
        };
        let anywhere_in = |pointer: Value| overlap(Location::anywhere(function, pointer));
        let direct = || {
            let read = wanted.reads.then(|| Location::read_by(function, instruction)).flatten();
            let written = wanted.writes.then(|| Location::written_by(function, instruction));
            read.into_iter().chain(written.flatten()).find_map(overlap)
        };
        let shared = || self.is_shared(function, location, instruction).then_some(Reason::Barrier);
        let reason = match op {
            Op::Load { access, .. } | Op::Store { access, .. } => match access.atomic {
                None | Some(Order::Relaxed) => direct(),
                Some(_) => direct().or_else(shared),
            },
            Op::MemCopy { .. } | Op::MemSet { .. } => direct(),
            Op::AtomicUpdate { address, .. } | Op::CompareExchange { address, .. } => {
                anywhere_in(*address).or_else(shared)
            }
            Op::VaStart(object) | Op::LifetimeStart(object) | Op::LifetimeEnd(object) => {
                anywhere_in(*object)
            }
            Op::Call(call) => self.call_touches(function, instruction, call, location, wanted),
            Op::StackRestore(_) => Some(Reason::Barrier),
            _ => shared(),
        };
        reason.filter(|_| wanted.reads || !self.is_constant(function, location))
    }

    /// Why `writer` may change the result of `reader`, a load or a call, if it may.
    pub fn may_disturb(&self, function: &Function, writer: Value, reader: Value) -> Option<Reason> {
        if let Some(read) = Location::read_by(function, reader) {
            return self.may_touch(function, writer, &read, ModRef::WRITE);
        }
        let written = match function[writer].op {
            _ if !effects(function, self.unit, writer).memory.writes => return None,
            Op::LifetimeStart(object) | Op::LifetimeEnd(object) => {
                Location::anywhere(function, object)
            }
            Op::Store { access: Access { atomic: Some(_), .. }, .. } => {
                return Some(Reason::Barrier);
            }
            _ => match Location::written_by(function, writer) {
                Some(written) => written,
                None => return Some(Reason::Call),
            },
        };
        self.may_touch(function, reader, &written, ModRef::READ)
    }

    /// Whether every object that `location` may be in passes `test`.
    pub fn all_roots(
        &self,
        function: &Function,
        location: &Location,
        test: impl Fn(Value, Root) -> bool,
    ) -> bool {
        let passes = |&root: &Value| test(root, Root::of(function, self.unit, root));
        roots(function, location.address.base).is_some_and(|roots| roots.iter().all(passes))
    }

    fn uses(&self, rule: Reason) -> bool {
        let is_type_rule = matches!(rule, Reason::DifferentTypes | Reason::DifferentMembers);
        (self.flags.strict_aliasing || !is_type_rule)
            && !self.flags.disabled_alias_rules.contains(&rule)
    }

    fn is_constant(&self, function: &Function, location: &Location) -> bool {
        let global = function.as_symbol(location.address.base);
        global.and_then(|symbol| self.unit.symbols[symbol].object()).is_some_and(|it| it.constant)
    }

    /// Whether another thread, or the programmer's `asm`, could reach `location`.
    fn is_shared(&self, function: &Function, location: &Location, at: Value) -> bool {
        !self.all_roots(function, location, |object, root| {
            root != Root::Restrict && self.is_private(object, root, at)
        })
    }

    fn is_private(&self, object: Value, root: Root, at: Value) -> bool {
        self.escapes.is_private_at(object, at) && self.uses(isolating_rule(root))
    }

    fn call_touches(
        &self,
        function: &Function,
        instruction: Value,
        call: &Call,
        location: &Location,
        wanted: ModRef,
    ) -> Option<Reason> {
        let summary = self.unit.summary(function, call);
        let is_private = |object, root| self.is_private(object, root, instruction);
        let is_reachable = || !self.all_roots(function, location, is_private);
        let through_argument = |(index, &argument): (usize, &Value)| {
            let may_overlap = || {
                let answer = self.by_objects(function, argument, location.address.base);
                answer.verdict != Verdict::No
            };
            function[argument].ty == Type::Ptr
                && summary.argument(call, index).touch.meets(wanted)
                && may_overlap()
        };
        let by_name = |&(global, touch): &(Symbol, ModRef)| {
            let misses = |_, root| match root {
                Root::Global(other) => other != global,
                Root::Parameter | Root::Foreign => self.is_never_addressed(global),
                Root::Local | Root::Fresh | Root::Restrict => self.uses(isolating_rule(root)),
            };
            touch.meets(wanted) && !self.all_roots(function, location, misses)
        };
        let may_be_errno = || {
            let is_int = location.access.tag.as_ref().is_none_or(|tag| {
                tag.scalar == "int" && tag.members.is_empty() || !self.uses(Reason::DifferentTypes)
            });
            let is_ours = |_, root| !matches!(root, Root::Parameter | Root::Foreign);
            is_int && !self.all_roots(function, location, is_ours)
        };
        let touches = summary.anything.meets(wanted) && is_reachable()
            || call.arguments.iter().enumerate().any(through_argument)
            || summary.globals.iter().any(by_name)
            || summary.sets_errno && wanted.writes && may_be_errno()
            || summary.returns_fresh && wanted.writes && location.address.base == instruction;
        touches.then_some(Reason::Call)
    }

    fn is_never_addressed(&self, global: Symbol) -> bool {
        self.unit.never_addressed.contains(global) && self.uses(Reason::AddressNeverTaken)
    }

    fn by_objects(&self, function: &Function, one: Value, other: Value) -> AliasResult {
        let (Some(ones), Some(others)) = (roots(function, one), roots(function, other)) else {
            return AliasResult::may(Reason::Unknown);
        };
        let mut answer = AliasResult::may(Reason::Unknown);
        for (&one, &other) in ones.iter().flat_map(|one| others.iter().map(move |it| (one, it))) {
            answer = self.by_roots(function, one, other);
            if answer.verdict != Verdict::No {
                break;
            }
            if !self.uses(answer.reason) {
                return AliasResult::may(Reason::Unknown);
            }
        }
        answer
    }

    fn by_roots(&self, function: &Function, one: Value, other: Value) -> AliasResult {
        if one == other {
            return AliasResult::may(Reason::SameObject);
        }
        let kinds = [one, other].map(|root| Root::of(function, self.unit, root));
        let one_way = |object: Value, kind: Root, pointer: Value, source: Root| match (kind, source)
        {
            (Root::Local | Root::Global(_), Root::Local | Root::Global(_)) => {
                Some(AliasResult::no(Reason::DifferentObjects))
            }
            (Root::Global(global), Root::Parameter | Root::Foreign) => {
                self.is_never_addressed(global).then(|| AliasResult::no(Reason::AddressNeverTaken))
            }
            (Root::Global(_) | Root::Parameter | Root::Foreign, _) => None,
            (_, Root::Foreign) if !self.escapes.is_private_at(object, pointer) => {
                Some(AliasResult::may(Reason::Escaped))
            }
            _ => Some(AliasResult::no(isolating_rule(kind))),
        };
        one_way(one, kinds[0], other, kinds[1])
            .or_else(|| one_way(other, kinds[1], one, kinds[0]))
            .unwrap_or(AliasResult::may(Reason::Unknown))
    }
}

/// The rule that keeps other pointers away from an object of this kind.
fn isolating_rule(root: Root) -> Reason {
    match root {
        Root::Fresh => Reason::FreshAllocation,
        Root::Restrict => Reason::Restrict,
        _ => Reason::NotEscaped,
    }
}

fn by_offsets(one: &Location, other: &Location) -> Option<AliasResult> {
    let is_unbounded = one.extent == Extent::Anywhere || other.extent == Extent::Anywhere;
    if one.address.base != other.address.base || is_unbounded {
        return None;
    }
    let Some(distance) = one.address.distance_to(&other.address) else {
        return interleave(one, other)?.then(|| AliasResult::no(Reason::DifferentOffsets));
    };
    let lower_size = if distance >= 0 { one.size() } else { other.size() };
    Some(match lower_size {
        _ if distance == 0 && one.extent == other.extent => {
            AliasResult { verdict: Verdict::Must, reason: Reason::SameAddress }
        }
        Some(size) if size as u64 <= distance.unsigned_abs() => {
            AliasResult::no(Reason::DifferentOffsets)
        }
        Some(_) => AliasResult { verdict: Verdict::Partial, reason: Reason::Overlap },
        None => AliasResult::may(Reason::SameObject),
    })
}

/// Whether the two fall in different parts of every element, as `t[i].key` and `t[j].value` do.
/// The stride is a power of two, so that the argument survives addresses that wrap.
fn interleave(one: &Location, other: &Location) -> Option<bool> {
    let terms = one.address.terms.iter().chain(&other.address.terms);
    let stride = 1i64 << terms.map(|term| term.scale.trailing_zeros()).min()?.min(32);
    let distance = other.address.offset.wrapping_sub(one.address.offset).rem_euclid(stride);
    Some(one.size()? <= distance && other.size()? <= stride - distance)
}

fn by_restrictions(one: &Access, other: &Access) -> Option<AliasResult> {
    let excludes = |it: &Restriction| {
        other.restrictions.contains(&Restriction { through: !it.through, ..*it })
    };
    one.restrictions.iter().any(excludes).then(|| AliasResult::no(Reason::Restrict))
}

fn by_types(one: &Access, other: &Access) -> Option<AliasResult> {
    let (one, other) = match (&one.tag, &other.tag) {
        (Some(one), Some(other)) => (one, other),
        (None, None) => return None,
        _ => return Some(AliasResult::may(Reason::CharacterType)),
    };
    if one.scalar != other.scalar {
        return Some(AliasResult::no(Reason::DifferentTypes));
    }
    let paths_part = one.members.iter().zip(&other.members).any(|(one, other)| one != other);
    paths_part.then(|| AliasResult::no(Reason::DifferentMembers))
}

//! The mechanics of inlining one call.

use crate::analysis::{Escapes, Root, roots};
use crate::passes::Context;
use crate::passes::support::surgery::{move_tail, top};
use cranelift_entity::SecondaryMap;
use ir::flow::Cfg;
use ir::*;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// How many `restrict` marks an access keeps. Dropping one only makes the analysis more careful.
const MOST_RESTRICTIONS: usize = 8;
/// How many calls an origin remembers. Each copy rebuilds them all, so the innermost are dropped.
const MOST_SITES: usize = 32;

struct Splice<'a> {
    function: &'a mut Function,
    callee: &'a Function,
    call: Value,
    site: Rc<InlineSite>,
    /// The callee's own inline sites, rebuilt to end at this call.
    sites: FxHashMap<*const InlineSite, Rc<InlineSite>>,
    values: SecondaryMap<Value, Option<Value>>,
    blocks: SecondaryMap<Block, Option<Block>>,
    /// The caller's numbers for the callee's variables and `restrict` scopes. Only those that the
    /// body still names get one, or they would double at each level of `f(f(x))`.
    variables: FxHashMap<VariableId, VariableId>,
    scopes: FxHashMap<u32, u32>,
    /// The objects that lived in the callee's frame.
    locals: Vec<Value>,
}

pub fn splice(function: &mut Function, context: &Context, call: Value, callee: &Function) {
    let origin = function[call].origin.clone();
    let block = function.block_of(call).expect("the call is in a block");
    let name = &context.unit.symbols[callee.symbol].name;
    let after = function.add_block(format!("{name}.exit"));
    move_tail(function, function.next(call).expect("a call is not a terminator"), after);

    let cfg = Cfg::new(callee);
    let mut splice = Splice {
        site: Rc::new(InlineSite { callee: name.clone(), call: origin.clone() }),
        function,
        callee,
        call,
        sites: FxHashMap::default(),
        values: SecondaryMap::new(),
        blocks: SecondaryMap::new(),
        variables: FxHashMap::default(),
        scopes: FxHashMap::default(),
        locals: Vec::new(),
    };
    splice.pass_arguments();
    let returns = splice.copy_body(&cfg, after);
    splice.keep_restrict_promises(context, &cfg);
    splice.deliver(&returns, after);
    let entry = splice.block(callee.entry());
    function.remove(call);
    function.at_end(block, origin).effect(Op::Jump(entry));
}

impl Splice<'_> {
    fn pass_arguments(&mut self) {
        let arguments = self.function[self.call].op.operands();
        let parameters = self.callee.parameters().iter().zip(&self.callee.signature.parameters);
        for ((&parameter, how), &argument) in parameters.zip(&arguments[1..]) {
            self.values[parameter] = Some(argument);
            if let Passing::ByValue(layout) = how.passing {
                let to =
                    self.add_local(Op::Alloca { layout, variable: None }, self.site.call.clone());
                let size = self.function.int(Type::I64, layout.size as i64);
                let copy =
                    Op::MemCopy { to, from: argument, size, may_overlap: false, volatile: false };
                self.function.before(self.call).effect(copy);
                self.values[parameter] = Some(to);
            }
        }
    }

    /// Adds an object to the caller's frame that lives for as long as the call did.
    fn add_local(&mut self, alloca: Op, origin: Origin) -> Value {
        let at = top(self.function, self.function.entry());
        let local = self.function.insert(at, alloca, Type::Ptr, origin);
        self.function.before(self.call).effect(Op::LifetimeStart(local));
        self.locals.push(local);
        local
    }

    /// Copies the reachable blocks. Returns each that returned, with its results.
    fn copy_body(&mut self, cfg: &Cfg, after: Block) -> Vec<(Block, Vec<Value>)> {
        let callee = self.callee;
        let (mut phis, mut returns) = (Vec::new(), Vec::new());
        for &original in cfg.reverse_postorder() {
            let block = self.block(original);
            for instruction in callee.instructions(original) {
                let Instruction { mut op, ty, origin, name } = callee[instruction].clone();
                let origin = self.origin(&origin);
                if let Op::Phi(incoming) = &mut op {
                    phis.push((instruction, std::mem::take(incoming)));
                }
                op.map_operands(|operand| self.value(operand));
                op.map_blocks(|target| self.block(target));
                match &mut op {
                    // The caller's loops are the only ones that its facts count.
                    Op::Iteration(_) => continue,
                    Op::Return(results) => {
                        returns.push((block, results.to_vec()));
                        op = Op::Jump(after);
                    }
                    Op::Call(call) => call.tail = false,
                    Op::Alloca { variable: Some(id), .. } => *id = self.variable(*id),
                    Op::Load { access, .. } | Op::Store { access, .. } => {
                        access
                            .restrictions
                            .iter_mut()
                            .for_each(|it| it.scope = self.scope(it.scope));
                    }
                    _ => {}
                }
                let copy = match op {
                    Op::Alloca { .. } => self.add_local(op, origin),
                    _ => self.function.insert(Position::End(block), op, ty, origin),
                };
                if let Some(name) = name {
                    self.function.set_name(copy, name);
                }
                self.values[instruction] = Some(copy);
            }
        }
        for (phi, incoming) in phis {
            for (from, value) in incoming.into_iter().filter(|entry| cfg.is_reachable(entry.0)) {
                let (phi, from, value) = (self.value(phi), self.block(from), self.value(value));
                self.function.add_incoming(phi, from, value);
            }
        }
        returns
    }

    /// A `restrict` parameter is about to become an ordinary pointer of the caller's, which
    /// promises nothing. So each copied access is marked as made through it or not.
    fn keep_restrict_promises(&mut self, context: &Context, cfg: &Cfg) {
        let callee = self.callee;
        let root = |pointer| Root::of(callee, context.unit, pointer);
        let promised: Vec<(u32, Value)> = (callee.restrict_scopes..)
            .zip(callee.parameters().iter().copied())
            .filter(|it| root(it.1) == Root::Restrict)
            .map(|(scope, parameter)| (self.scope(scope), parameter))
            .collect();
        if promised.is_empty() {
            return;
        }
        let escapes = Escapes::new(callee, cfg, context.unit);
        for original in callee.all_instructions().filter(|&it| callee[it].op.access().is_some()) {
            let roots = roots(callee, callee[original].op.operands()[0]);
            let (Some(copy), Some(roots)) = (self.values[original], roots) else { continue };
            let marks = promised.iter().filter_map(|&(scope, parameter)| {
                let is_apart = |&it: &Value| {
                    it != parameter
                        && (root(it) != Root::Foreign || escapes.is_private_at(parameter, it))
                };
                let through = roots[..] == [parameter];
                (through || roots.iter().all(is_apart)).then_some(Restriction { scope, through })
            });
            self.function.edit(copy, |op| {
                if let Some(access) = op.access_mut() {
                    access.restrictions.extend(marks);
                    access.restrictions.truncate(MOST_RESTRICTIONS);
                }
            });
        }
    }

    /// Hands the returned values to the call's users, and ends the callee's frame.
    fn deliver(&mut self, returns: &[(Block, Vec<Value>)], after: Block) {
        let mut builder = Builder {
            position: top(self.function, after),
            function: self.function,
            origin: self.site.call.clone(),
        };
        let mut results = Vec::new();
        for (index, &ty) in self.callee.signature.results.iter().enumerate() {
            results.push(match returns {
                [] => builder.function.undef(ty),
                [(_, only)] => only[index],
                _ => builder
                    .insert(Op::Phi(returns.iter().map(|it| (it.0, it.1[index])).collect()), ty),
            });
        }
        for &local in &self.locals {
            builder.effect(Op::LifetimeEnd(local));
        }
        if let [only] = results[..] {
            return self.function.replace_uses(self.call, only);
        }
        for user in self.function.users(self.call) {
            if let Op::Extract { index, .. } = self.function[user].op {
                self.function.replace(user, results[usize::from(index)]);
            }
        }
    }

    fn value(&mut self, value: Value) -> Value {
        let Instruction { op, ty, .. } = &self.callee[value];
        *self.values[value].get_or_insert_with(|| self.function.constant(*ty, op.clone()))
    }

    fn block(&mut self, block: Block) -> Block {
        let name = if block == self.callee.entry() {
            &self.site.callee
        } else {
            self.callee.block_name(block)
        };
        *self.blocks[block].get_or_insert_with(|| self.function.add_block(name.clone()))
    }

    fn variable(&mut self, id: VariableId) -> VariableId {
        let Variable { name, origin, .. } = &self.callee.variables[id];
        let (name, origin) = (name.clone(), self.origin(origin));
        let copy = Variable { name, origin, is_parameter: false, values: Vec::new() };
        *self.variables.entry(id).or_insert_with(|| self.function.variables.push(copy))
    }

    fn scope(&mut self, scope: u32) -> u32 {
        *self.scopes.entry(scope).or_insert_with(|| {
            self.function.restrict_scopes += 1;
            self.function.restrict_scopes - 1
        })
    }

    fn origin(&mut self, origin: &Origin) -> Origin {
        Origin { inlined: Some(self.site_of(origin)), ..origin.clone() }
    }

    /// The calls that lead from the caller to what has this `origin` in the callee.
    fn site_of(&mut self, origin: &Origin) -> Rc<InlineSite> {
        let Some(inner) = &origin.inlined else { return self.site.clone() };
        if let Some(known) = self.sites.get(&Rc::as_ptr(inner)) {
            return known.clone();
        }
        let site = if origin.sites().count() < MOST_SITES {
            Rc::new(InlineSite { callee: inner.callee.clone(), call: self.origin(&inner.call) })
        } else {
            self.site_of(&inner.call)
        };
        self.sites.insert(Rc::as_ptr(inner), site.clone());
        site
    }
}

//! The functions of `<asif/pass.h>`, by name. The header says what each does.

use base::measurement::Analysis;
use strum::EnumString;

#[derive(Clone, Copy)]
pub enum Request {
    Next,
    NoteOf,
    SetNote,
    Query(Query),
    Analysis(Question),
    Edit(Change),
}

#[derive(Clone, Copy, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Query {
    AsifBlocks,
    AsifInstructions,
    AsifInBlock,
    AsifOperands,
    AsifUsers,
    AsifSuccessors,
    AsifPredecessors,
    BlockCount,
    BlockOf,
    FirstIn,
    LastIn,
    NextOf,
    PreviousOf,
    UseCount,
    IsErased,
    OpOf,
    TypeOf,
    Operand,
    Target,
    Incoming,
    SignedValue,
    UnsignedValue,
    BitsOf,
    IsCallTo,
    HasSideEffect,
    IsMovable,
    MayFault,
    AddressOf,
    StoredValue,
    SizeOf,
    IsPlain,
    IsAutoInit,
    ReadsMemory,
    WritesMemory,
    IsOnlyHere,
    Remark,
    Dump,
    DumpFunction,
}

#[derive(Clone, Copy, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Question {
    BaseOf,
    OffsetOf,
    Alias,
    Covers,
    MayRead,
    MayWrite,
    IsSafeToLoad,
    Escapes,
    AsifChildren,
    AsifFrontier,
    Dominates,
    IdomOf,
    AsifLoops,
    AsifInLoop,
    AsifExits,
    PreheaderOf,
    IsInLoop,
    IsSureToRun,
}

#[derive(Clone, Copy, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Change {
    Replace,
    Erase,
    MoveBefore,
    SetOperand,
    MakeJump,
    Constant,
    Undefined,
    InsertAlloca,
    InsertLoad,
    InsertStore,
    InsertBinary,
    InsertPhi,
    AddIncoming,
}

impl Request {
    pub fn named(name: &str) -> Option<Request> {
        match name {
            "asif_next" => Some(Request::Next),
            "note_of" => Some(Request::NoteOf),
            "set_note" => Some(Request::SetNote),
            _ => (name.parse().map(Request::Query))
                .or_else(|_| name.parse().map(Request::Analysis))
                .or_else(|_| name.parse().map(Request::Edit))
                .ok(),
        }
    }

    /// The analysis that it draws on.
    pub fn analysis(self) -> Option<Analysis> {
        use Question::*;
        let Request::Analysis(question) = self else { return None };
        Some(match question {
            BaseOf | OffsetOf => Analysis::Addresses,
            Alias | Covers | MayRead | MayWrite | IsSafeToLoad => Analysis::Alias,
            Escapes => Analysis::Escape,
            AsifChildren | AsifFrontier | Dominates | IdomOf => Analysis::Dominators,
            AsifLoops | AsifInLoop | AsifExits | PreheaderOf | IsInLoop | IsSureToRun => {
                Analysis::Loops
            }
        })
    }
}

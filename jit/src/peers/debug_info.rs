//! Reads a peer's DWARF: the source of each instruction, and where each variable lives.

use base::measurement::{Location, Place};
use gimli::{
    AttributeValue, DebuggingInformationEntry, EndianSlice, LittleEndian, Operation, UnitRef,
};
use object::{Object, ObjectSection};
use std::collections::BTreeMap;
use std::ops::Range;

type Bytes<'a> = EndianSlice<'a, LittleEndian>;
type Entry<'a> = DebuggingInformationEntry<Bytes<'a>>;

/// How many typedefs and qualifiers are looked through.
const DEEPEST_TYPE: u32 = 32;

#[derive(Default)]
pub struct DebugInfo {
    /// The place of the code from each address on. The compiler's own has none.
    places: BTreeMap<u64, Option<Place>>,
    /// By an address in their function.
    pub variables: BTreeMap<u64, Vec<Variable>>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    /// `None` if a debugger would have to compute it, which asif has no word for.
    pub location: Option<Location>,
    /// Its size, if it has room in its function's frame. An argument that the caller pushed has not.
    pub slot_bytes: Option<u64>,
    pub is_inlined: bool,
    /// The registers that hold it, by their DWARF numbers, each with the addresses where it does.
    pub(super) registers: Vec<(u16, Range<u64>)>,
}

/// What the debug information says of one automatic variable's place.
#[derive(Default)]
struct Whereabouts {
    location: Option<Location>,
    /// From the base of the frame, if it is in the frame.
    offset: Option<i64>,
    registers: Vec<(u16, Range<u64>)>,
}

impl DebugInfo {
    pub fn read(file: &object::File) -> gimli::Result<DebugInfo> {
        let dwarf = gimli::Dwarf::load(|section| {
            let data = file.section_by_name(section.name()).and_then(|it| it.data().ok());
            gimli::Result::Ok(EndianSlice::new(data.unwrap_or_default(), LittleEndian))
        })?;
        let (mut info, mut headers) = (DebugInfo::default(), dwarf.units());
        while let Some(header) = headers.next()? {
            let unit = dwarf.unit(header)?;
            info.read_lines(unit.unit_ref(&dwarf))?;
            info.read_variables(unit.unit_ref(&dwarf))?;
        }
        Ok(info)
    }

    pub fn place_of(&self, address: u64) -> Option<Place> {
        self.places.range(..=address).next_back()?.1.clone()
    }

    fn read_lines(&mut self, unit: UnitRef<Bytes>) -> gimli::Result<()> {
        let Some(program) = unit.line_program.clone() else { return Ok(()) };
        let mut rows = program.rows();
        while let Some((header, row)) = rows.next_row()? {
            let Some((file, line)) =
                row.file(header).zip(row.line()).filter(|_| !row.end_sequence())
            else {
                self.places.entry(row.address()).or_default();
                continue;
            };
            let column = match row.column() {
                gimli::ColumnType::Column(column) => column.get() as u32,
                gimli::ColumnType::LeftEdge => 0,
            };
            let file = unit.attr_string(file.path_name())?.to_string_lossy().into_owned();
            self.places
                .insert(row.address(), Some(Place { file, line: line.get() as u32, column }));
        }
        Ok(())
    }

    fn read_variables(&mut self, unit: UnitRef<Bytes>) -> gimli::Result<()> {
        // The function, and any inlined call, that the entries now belong to, each with its depth.
        let (mut function, mut inlined) = (None, None);
        let mut is_counted_from_the_call = false;
        let mut entries = unit.entries();
        while let Some(entry) = entries.next_dfs()? {
            let depth = entry.depth();
            function = function.filter(|&(_, outer)| outer < depth);
            inlined = inlined.filter(|&outer| outer < depth);
            match (entry.tag(), function) {
                (gimli::DW_TAG_subprogram, None) => {
                    function = unit.die_ranges(entry)?.next()?.map(|range| (range.begin, depth));
                    self.variables.extend(function.map(|(address, _)| (address, Vec::new())));
                    let base =
                        entry.attr_value(gimli::DW_AT_frame_base).and_then(|it| it.exprloc_value());
                    is_counted_from_the_call =
                        base.is_some_and(|it| it.0.slice() == [gimli::DW_OP_call_frame_cfa.0]);
                }
                (gimli::DW_TAG_inlined_subroutine | gimli::DW_TAG_subprogram, _) => {
                    inlined = inlined.or(Some(depth))
                }
                (gimli::DW_TAG_variable | gimli::DW_TAG_formal_parameter, Some((address, _))) => {
                    let Some(Whereabouts { location, offset, registers }) =
                        whereabouts(unit, entry)?
                    else {
                        continue;
                    };
                    let is_callers = is_counted_from_the_call && offset >= Some(0);
                    let size = inherited(unit, entry, gimli::DW_AT_type)
                        .and_then(|it| size_of(unit, it, DEEPEST_TYPE));
                    let name = inherited(unit, entry, gimli::DW_AT_name)
                        .and_then(|it| unit.attr_string(it).ok());
                    self.variables.entry(address).or_default().push(Variable {
                        name: name.map(|it| it.to_string_lossy().into_owned()).unwrap_or_default(),
                        location,
                        slot_bytes: offset.filter(|_| !is_callers).map(|_| size.unwrap_or(0)),
                        registers,
                        is_inlined: inlined.is_some(),
                    });
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// `None` for a static variable.
fn whereabouts<'a>(
    unit: UnitRef<Bytes<'a>>,
    variable: &Entry<'a>,
) -> gimli::Result<Option<Whereabouts>> {
    let mut expressions = Vec::new();
    if let Some(value) = variable.attr_value(gimli::DW_AT_location) {
        expressions.extend(value.exprloc_value().map(|it| (it, 0..u64::MAX)));
        if let Some(mut list) = unit.attr_locations(value)? {
            while let Some(entry) = list.next()? {
                expressions.push((entry.data, entry.range.begin..entry.range.end));
            }
        }
    }
    let mut found = Whereabouts::default();
    let is_absent = expressions.is_empty();
    for (expression, range) in expressions {
        let (mut operations, mut steps) = (expression.operations(unit.encoding()), Vec::new());
        while let Ok(Some(operation)) = operations.next() {
            steps.push(operation);
        }
        for piece in steps.split(|it| matches!(it, Operation::Piece { .. })) {
            match *piece {
                [Operation::Address { .. } | Operation::AddressIndex { .. }] => return Ok(None),
                [Operation::FrameOffset { offset }] => found.offset = Some(offset),
                [Operation::RegisterOffset { register: gimli::X86_64::RSP, .. }] => {
                    found.offset = Some(-1)
                }
                [Operation::Register { register }] => {
                    found.registers.push((register.0, range.clone()))
                }
                _ => {}
            }
        }
    }
    found.location = match () {
        () if found.offset.is_some() => Some(Location::Stack),
        () if !found.registers.is_empty() => Some(Location::Register),
        () if variable.attr_value(gimli::DW_AT_const_value).is_some() => Some(Location::Constant),
        () => is_absent.then_some(Location::OptimizedOut),
    };
    Ok(Some(found))
}

/// An attribute of `entry`, or of the one that it is a compiled copy of.
fn inherited<'a>(
    unit: UnitRef<Bytes<'a>>,
    entry: &Entry<'a>,
    name: gimli::DwAt,
) -> Option<AttributeValue<Bytes<'a>>> {
    entry.attr_value(name).or_else(|| match entry.attr_value(gimli::DW_AT_abstract_origin)? {
        AttributeValue::UnitRef(origin) => unit.entry(origin).ok()?.attr_value(name),
        _ => None,
    })
}

fn size_of(unit: UnitRef<Bytes>, ty: AttributeValue<Bytes>, depth: u32) -> Option<u64> {
    let AttributeValue::UnitRef(offset) = ty else { return None };
    let mut tree = unit.entries_tree(Some(offset)).ok()?;
    let ty = tree.root().ok()?;
    let number = |entry: &Entry, name| entry.attr_value(name)?.udata_value();
    if let Some(size) = number(ty.entry(), gimli::DW_AT_byte_size) {
        return Some(size);
    } else if matches!(ty.entry().tag(), gimli::DW_TAG_pointer_type | gimli::DW_TAG_reference_type)
    {
        return Some(8);
    }
    let mut size = size_of(unit, ty.entry().attr_value(gimli::DW_AT_type)?, depth.checked_sub(1)?)?;
    let mut dimensions = ty.children();
    while let Some(dimension) = dimensions.next().ok()? {
        let last = number(dimension.entry(), gimli::DW_AT_upper_bound);
        size = size.checked_mul(
            number(dimension.entry(), gimli::DW_AT_count).or(last.map(|it| it + 1))?,
        )?;
    }
    Some(size)
}

//! The layout of a type, for a question about it.

use super::typed::Unit;
use super::types::{RecordBody, Type};
use base::measurement::{MemberLayout, TypeLayout};

/// A unit is asked about a type by declaring an object of it under this name.
pub const SPECIMEN: &str = "__asif_specimen";

/// An error is a clause.
pub fn of_specimen(unit: &Unit, member: Option<&str>) -> Result<TypeLayout, String> {
    let specimen = unit.globals.values().find(|it| it.name.as_deref() == Some(SPECIMEN));
    let ty = &specimen.ok_or("it is no type")?.ty;
    let size =
        ty.size().filter(|_| ty.is_complete() && !ty.is_function()).ok_or("it has no size")?;
    let mut members = Vec::new();
    if let Some(body) = ty.body() {
        add_members(&body, 0, &mut members);
    }
    let offset = member.map(|path| offset_of(ty.clone(), path)).transpose()?;
    Ok(TypeLayout { size, align: ty.align(), members, offset })
}

fn add_members(body: &RecordBody, start: u64, members: &mut Vec<MemberLayout>) {
    for member in &body.members {
        let offset = start + member.offset;
        let (bytes, width) = match &member.bit_field {
            Some(it) => (u64::from(it.shift + it.width).div_ceil(8), format!(" : {}", it.width)),
            None => (member.ty.size().unwrap_or(0), String::new()),
        };
        match (&member.name, member.ty.body()) {
            (Some(name), _) => members.push(MemberLayout {
                name: name.to_string(),
                spelling: format!("{}{width}", member.ty),
                bytes: offset..offset + bytes,
            }),
            (None, Some(anonymous)) => add_members(&anonymous, offset, members),
            (None, None) => {}
        }
    }
}

/// `path` is written as for `offsetof`.
fn offset_of(mut ty: Type, path: &str) -> Result<u64, String> {
    let mut offset = 0u64;
    for step in path.split(['.', '[']).map(str::trim) {
        if let Some(index) = step.strip_suffix(']') {
            let element = ty.as_array().ok_or(format!("`{ty}` is no array"))?.element.clone();
            let index: u32 = index.trim().parse().map_err(|_| format!("`{index}` is no index"))?;
            offset = offset.saturating_add(element.bytes().saturating_mul(index.into()));
            ty = element;
            continue;
        }
        let way = ty
            .body()
            .and_then(|it| it.path(step))
            .ok_or(format!("`{ty}` has no member `{step}`"))?;
        for (_, member) in way {
            if member.bit_field.is_some() {
                return Err(format!("`{step}` is a bit-field, which has no offset in bytes"));
            }
            (offset, ty) = (offset.saturating_add(member.offset), member.ty.clone());
        }
    }
    Ok(offset)
}

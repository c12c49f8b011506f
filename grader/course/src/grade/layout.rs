//! The facts about a type's layout, and the picture that shows them.

use super::Value;
use super::evidence::{Exhibit, Row, numbers, words};
use crate::fact::LayoutAspect;
use crate::text::counted;
use base::measurement::{Finding, TypeLayout};

pub fn value(aspect: &LayoutAspect, finding: Option<&Finding>) -> Result<Value, String> {
    let layout = match finding {
        Some(Finding::Layout(layout)) => layout,
        Some(Finding::Unanswered(why)) => return Err(why.clone()),
        _ => return Err("the compiler gave no answer to this".into()),
    };
    let bytes = match aspect {
        LayoutAspect::Size => layout.size,
        LayoutAspect::Offset(_) => layout.offset.unwrap_or_default(),
        LayoutAspect::Padding if layout.members.is_empty() => {
            return Err("only a struct or a union has padding".into());
        }
        LayoutAspect::Padding => layout.padding(),
    };
    Ok(Value::Count(bytes.into()))
}

/// The members and the holes, in order.
pub fn exhibit(of: &str, layout: &TypeLayout) -> Exhibit {
    let members =
        layout.members.iter().map(|it| (it.bytes.clone(), it.name.as_str(), it.spelling.as_str()));
    let holes = if layout.members.is_empty() { Vec::new() } else { layout.holes() };
    let mut parts: Vec<_> =
        members.chain(holes.into_iter().map(|it| (it, "(padding)", ""))).collect();
    parts.sort_by_key(|it| it.0.start);
    let rows = parts.into_iter().map(|(bytes, name, spelling)| Row {
        cells: vec![
            bytes.start.to_string(),
            (bytes.end - bytes.start).to_string(),
            name.into(),
            spelling.into(),
        ],
        marked: spelling.is_empty(),
    });
    let title = format!(
        "`{of}` takes {}, and is aligned to {}.",
        counted(layout.size, "byte"),
        layout.align
    );
    Exhibit::new(
        title,
        &[numbers("offset"), numbers("bytes"), words("member"), words("type")],
        rows,
    )
}

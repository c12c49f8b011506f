//! One fact for each byte of an object. Only the pages that hold something take any room.

use std::ops::Range;

const PAGE: usize = 256;

#[derive(Clone, Default)]
pub struct Shadow<T> {
    /// Whatever lies past the end of a page, or of the pages, is the default.
    pages: Vec<Vec<T>>,
    cells: usize,
}

impl<T: Copy + Default + PartialEq> Shadow<T> {
    pub fn get(&self, offset: usize) -> T {
        let cell = self.pages.get(offset / PAGE).and_then(|page| page.get(offset % PAGE));
        cell.copied().unwrap_or_default()
    }

    /// The facts in `range` with their offsets, leaving out some or all that are the default.
    pub fn present(&self, range: Range<usize>) -> impl Iterator<Item = (usize, T)> {
        let range = range.start..range.end.min(self.pages.len() * PAGE);
        pieces(range).flat_map(|(index, within)| {
            let cells = self.pages[index].iter().copied().take(within.end).skip(within.start);
            (index * PAGE + within.start..).zip(cells)
        })
    }

    pub fn fill(&mut self, range: Range<usize>, fact: T) {
        if fact != T::default() {
            return pieces(range).for_each(|(page, within)| self.page(page, within).fill(fact));
        }
        for (index, within) in pieces(range.start..range.end.min(self.pages.len() * PAGE)) {
            let page = &mut self.pages[index];
            page.iter_mut().take(within.end).skip(within.start).for_each(|cell| *cell = fact);
        }
    }

    /// Replaces each fact in `range`. Neighbours are mostly alike, and then `change` is asked once.
    pub fn update<E>(
        &mut self,
        range: Range<usize>,
        mut change: impl FnMut(T) -> Result<T, E>,
    ) -> Result<(), E> {
        for (page, within) in pieces(range) {
            for alike in self.page(page, within).chunk_by_mut(T::eq) {
                alike.fill(change(alike[0])?);
            }
        }
        Ok(())
    }

    /// The bytes of the host's memory that this takes.
    pub fn footprint(&self) -> usize {
        self.cells * size_of::<T>() + self.pages.len() * size_of::<Vec<T>>()
    }

    fn page(&mut self, index: usize, within: Range<usize>) -> &mut [T] {
        if self.pages.len() <= index {
            self.pages.resize_with(index + 1, Vec::new);
        }
        let page = &mut self.pages[index];
        if page.len() < within.end {
            self.cells += within.end - page.len();
            page.resize(within.end, T::default());
        }
        &mut page[within]
    }
}

/// Cuts a range at page boundaries: each page's number, and the part of it that is meant.
fn pieces(Range { mut start, end }: Range<usize>) -> impl Iterator<Item = (usize, Range<usize>)> {
    std::iter::from_fn(move || {
        let (page, from) = (start / PAGE, start % PAGE);
        let length = end.checked_sub(start).filter(|&left| left > 0)?.min(PAGE - from);
        start += length;
        Some((page, from..from + length))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn facts_cross_pages_and_untouched_pages_cost_nothing() {
        let mut shadow = Shadow::<u8>::default();
        shadow.fill(0..1 << 30, 0);
        assert_eq!(shadow.footprint(), 0);
        shadow.fill(PAGE - 2..PAGE + 2, 7);
        shadow.fill(PAGE..PAGE + 1, 0);
        let marked = shadow.present(0..1 << 30).filter(|&(_, fact)| fact == 7);
        assert_eq!(marked.map(|(at, _)| at).collect::<Vec<_>>(), [PAGE - 2, PAGE - 1, PAGE + 1]);
    }
}

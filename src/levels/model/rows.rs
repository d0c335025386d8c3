//! Numbering features. Each kind gets the next free block of a table's rows.

use shakmaty::{Bitboard, Role, Square};

/// One coordinate of a feature: its value, and how many values it has.
#[derive(Clone, Copy)]
pub struct Axis(usize, usize);

/// A number, clamped to `0..size`.
#[inline(always)]
pub fn count(value: impl TryInto<usize>, size: usize) -> Axis {
    Axis(value.try_into().unwrap_or(0).min(size - 1), size)
}

/// A number, clamped to `-most..=most`.
#[inline(always)]
pub fn signed(value: i32, most: i32) -> Axis {
    count(value + most, 2 * most as usize + 1)
}

/// How many of the thresholds a number reaches.
#[inline(always)]
pub fn band<const N: usize>(value: i32, thresholds: [i32; N]) -> Axis {
    Axis(thresholds.into_iter().filter(|&threshold| value >= threshold).count(), N + 1)
}

#[inline(always)]
pub fn flag(value: bool) -> Axis {
    Axis(value.into(), 2)
}

#[inline(always)]
pub fn role(role: Role) -> Axis {
    Axis(role as usize - 1, 6)
}

#[inline(always)]
pub fn any_role(role: Option<Role>) -> Axis {
    Axis(role.map_or(0, |role| role as usize), 7)
}

/// Collects the rows that are active. The kinds must come in the same order every time.
pub struct ActiveRows<'a> {
    active: &'a mut Vec<u16>,
    /// The rows given out so far.
    pub total: usize,
}

impl<'a> ActiveRows<'a> {
    pub fn new(active: &'a mut Vec<u16>) -> Self {
        Self { active, total: 0 }
    }

    /// A kind with one row for each combination of its axes.
    #[inline(always)]
    pub fn one<const N: usize>(&mut self, axes: [Axis; N]) {
        self.when(true, axes);
    }

    #[inline(always)]
    pub fn when<const N: usize>(&mut self, present: bool, axes: [Axis; N]) {
        let Axis(row, size) = combine(axes);
        if present {
            self.active.push((self.total + row) as u16);
        }
        self.total += size;
    }

    /// A kind that is active once for each of some squares. `axes` must accept any square.
    #[inline(always)]
    pub fn each<const N: usize>(&mut self, squares: Bitboard, axes: impl Fn(Square) -> [Axis; N]) {
        for square in squares {
            self.active.push((self.total + combine(axes(square)).0) as u16);
        }
        self.total += combine(axes(Square::A1)).1;
    }
}

#[inline(always)]
fn combine<const N: usize>(axes: [Axis; N]) -> Axis {
    axes.iter().fold(Axis(0, 1), |all, axis| Axis(all.0 * axis.1 + axis.0, all.1 * axis.1))
}

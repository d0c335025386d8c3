//! How an option is declared, and how text becomes its value.

use super::EngineError;

/// What setting an option gives: warnings, or an error if the old value stays.
pub type Applied = Result<Vec<String>, EngineError>;

/// One option of a `T`.
pub struct Spec<T> {
    pub name: &'static str,
    pub kind: OptionKind<T>,
}

pub enum OptionKind<T> {
    Spin {
        default: i32,
        min: i32,
        max: i32,
        target: SpinTarget<T>,
    },
    Flag {
        default: bool,
        field: fn(&mut T) -> &mut bool,
    },
    /// Empty by default.
    Text(fn(&mut T, &str) -> Applied),
    Button(fn(&mut T) -> Applied),
}

pub enum SpinTarget<T> {
    Field(fn(&mut T) -> &mut i32),
    /// An amount of something that must be acquired, which may fail.
    Resource(fn(&mut T, usize) -> Result<(), EngineError>),
}

impl<T> Spec<T> {
    pub const fn spin(
        name: &'static str,
        default: i32,
        [min, max]: [i32; 2],
        field: fn(&mut T) -> &mut i32,
    ) -> Self {
        Self {
            name,
            kind: OptionKind::Spin { default, min, max, target: SpinTarget::Field(field) },
        }
    }

    pub const fn resource(
        name: &'static str,
        default: usize,
        max: usize,
        acquire: fn(&mut T, usize) -> Result<(), EngineError>,
    ) -> Self {
        let (default, max, target) = (default as i32, max as i32, SpinTarget::Resource(acquire));
        Self { name, kind: OptionKind::Spin { default, min: 1, max, target } }
    }

    pub const fn flag(name: &'static str, default: bool, field: fn(&mut T) -> &mut bool) -> Self {
        Self { name, kind: OptionKind::Flag { default, field } }
    }

    pub const fn text(name: &'static str, set: fn(&mut T, &str) -> Applied) -> Self {
        Self { name, kind: OptionKind::Text(set) }
    }

    pub const fn button(name: &'static str, press: fn(&mut T) -> Applied) -> Self {
        Self { name, kind: OptionKind::Button(press) }
    }

    /// The option of that name, in any letter case.
    pub fn find<'a>(specs: &'a [Self], name: &str) -> Option<&'a Self> {
        specs.iter().find(|spec| spec.name.eq_ignore_ascii_case(name))
    }

    /// Gives a plain field its default.
    pub fn initialise(&self, owner: &mut T) {
        match self.kind {
            OptionKind::Spin { default, target: SpinTarget::Field(field), .. } => {
                *field(owner) = default
            }
            OptionKind::Flag { default, field } => *field(owner) = default,
            _ => {}
        }
    }

    pub fn apply(&self, owner: &mut T, value: &str) -> Applied {
        match self.kind {
            OptionKind::Spin { min, max, ref target, .. } => {
                let number = whole_number(self.name, value, min, max)?;
                match target {
                    SpinTarget::Field(field) => *field(owner) = number,
                    SpinTarget::Resource(acquire) => acquire(owner, number as usize)?,
                }
            }
            OptionKind::Flag { field, .. } => {
                let flag = value.trim().to_ascii_lowercase().parse();
                *field(owner) = flag.map_err(|_| bad_value(self.name, value, "true or false"))?;
            }
            OptionKind::Text(set) => {
                return set(owner, if value == "<empty>" { "" } else { value });
            }
            OptionKind::Button(press) => return press(owner),
        }
        Ok(Vec::new())
    }
}

pub fn whole_number(option: &str, value: &str, min: i32, max: i32) -> Result<i32, EngineError> {
    let number = value.trim().parse().ok().filter(|number| (min..=max).contains(number));
    number.ok_or_else(|| bad_value(option, value, &format!("a whole number from {min} to {max}")))
}

fn bad_value(option: &str, value: &str, expected: &str) -> EngineError {
    EngineError::BadValue { option: option.into(), value: value.into(), expected: expected.into() }
}

//! Which text of the format a package follows.

#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    /// 2025-09.
    Modern,
    Legacy,
    Domjudge,
}

impl Version {
    pub fn is_modern(self) -> bool {
        self == Self::Modern
    }
}

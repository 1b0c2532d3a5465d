//! The flags of the format's default output validator.

use anyhow::{Context, Result, bail};

use crate::model::{Comparison, Spacing, Tolerance};

pub const DEFAULT: Comparison = Comparison { caseless: true, ..Comparison::TOKENS };

/// In a legacy package a later tolerance wins. Since then, stating one twice is an error.
pub fn comparison(flags: &[String], legacy: bool) -> Result<Comparison> {
    let mut comparison = DEFAULT;
    let (mut absolute, mut relative) = (None, None);
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let bounds = match &**flag {
            "case_sensitive" => {
                comparison.caseless = false;
                continue;
            }
            "space_change_sensitive" => {
                comparison.spacing = Spacing::Exact;
                continue;
            }
            "float_absolute_tolerance" => vec![&mut absolute],
            "float_relative_tolerance" => vec![&mut relative],
            "float_tolerance" => vec![&mut absolute, &mut relative],
            _ => bail!("the default output validator has no flag `{flag}`"),
        };
        let error = (flags.next().and_then(|text| text.parse::<f64>().ok()))
            .filter(|error| error.is_finite() && *error >= 0.0)
            .with_context(|| format!("`{flag}` needs a number that is not negative"))?;
        for bound in bounds {
            if bound.replace(error).is_some() && !legacy {
                bail!("`{flag}` sets a tolerance that is set already");
            }
        }
    }
    comparison.tolerance = (absolute.or(relative)).map(|_| Tolerance {
        absolute: absolute.unwrap_or(0.0),
        relative: relative.unwrap_or(0.0),
    });
    Ok(comparison)
}

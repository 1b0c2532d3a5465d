//! Compares what a class's method gave with its answer.

use super::{Feedback, Opinion};
use crate::model::{Calls, Comparison, Order, Returned, Site, Tolerance, Value};

/// Of `comparison`, only the order and the tolerance count.
pub fn compare_outcomes(
    calls: &Calls<'_>,
    expected: &Returned,
    got: &Returned,
    comparison: Comparison,
) -> Feedback {
    let site = calls.signature.site;
    let usual = Tolerance::either(if site == Site::TopCoder { 1e-9 } else { 1e-5 });
    let under = |order| {
        let tolerance = comparison.tolerance.unwrap_or(usual);
        Terms { site, tolerance, order }.of_outcomes(calls, expected, got)
    };
    let Some(message) = under(comparison.order) else { return Feedback::new(Opinion::Right, None) };
    // The order of a list or a tree is the whole of its answer.
    let has_nodes = calls
        .list
        .iter()
        .any(|call| call.method.returns.is_some_and(|it| it.is_node() && it.depth == 0));
    let order = Order::FREER.into_iter().find(|&order| !has_nodes && under(order).is_none());
    Feedback { hint: order.map(Order::hint), ..Feedback::new(Opinion::Wrong, message) }
}

struct Terms {
    site: Site,
    tolerance: Tolerance,
    order: Order,
}

impl Terms {
    fn of_outcomes(
        &self,
        calls: &Calls<'_>,
        expected: &Returned,
        got: &Returned,
    ) -> Option<String> {
        if calls.signature.constructor.is_some() {
            let results = expected.result.items().iter().zip(got.result.items());
            return results.zip(&calls.list).enumerate().find_map(|(index, (results, call))| {
                let difference = self.of_results(results.0, results.1)?;
                let arguments = Vec::from_iter(call.arguments.iter().map(|it| it.brief(self.site)));
                let (name, arguments) = (&call.method.name, arguments.join(", "));
                Some(format!("call {index}, {name}({arguments}): {difference}"))
            });
        }
        self.of_results(&expected.result, &got.result).or_else(|| {
            let ((name, expected), (_, got)) = expected.prefix.as_ref().zip(got.prefix.as_ref())?;
            Some(format!("{name}: {}", self.of_results(expected, got)?))
        })
    }

    fn of_results(&self, expected: &Value, got: &Value) -> Option<String> {
        let levels = match self.order {
            Order::Kept => return self.difference(expected, got),
            Order::Outer => 1,
            Order::Any => usize::MAX,
        };
        let mut sorted = [expected.clone(), got.clone()];
        sorted.iter_mut().for_each(|value| value.sort(levels));
        let (difference, [expected, got]) = (self.difference(&sorted[0], &sorted[1])?, &sorted);
        // At the first place where two sorted arrays differ, the lesser item is the odd one.
        let (wanted, found) = (expected.items(), got.items());
        let same = wanted.iter().zip(found).take_while(|(a, b)| self.difference(a, b).is_none());
        let at = same.count();
        Some(match (wanted.get(at), found.get(at)) {
            _ if !matches!(sorted, [Value::Array(_), Value::Array(_)]) => difference,
            (Some(item), other) if other.is_none_or(|other| item < other) => {
                format!("{} is missing", item.brief(self.site))
            }
            (_, item) => format!("{} is one too many", item?.brief(self.site)),
        })
    }

    fn difference(&self, expected: &Value, got: &Value) -> Option<String> {
        let is_right = match (expected, got) {
            (Value::Array(expected), Value::Array(got)) if expected.len() != got.len() => {
                let (expected, got) = (expected.len(), got.len());
                return Some(format!(
                    "expected an array of length {expected}, got one of length {got}"
                ));
            }
            (Value::Array(expected), Value::Array(got)) => {
                return expected.iter().zip(got).enumerate().find_map(
                    |(index, (expected, got))| {
                        Some(format!("element {index}: {}", self.difference(expected, got)?))
                    },
                );
            }
            (Value::Double(expected), Value::Double(got)) => self.tolerance.allows(*expected, *got),
            // Only where Python has not said what it returns.
            (Value::Double(expected), Value::Integer(got)) => {
                self.tolerance.allows(*expected, *got as f64)
            }
            _ => expected == got,
        };
        let shown = |value: &Value| value.brief(self.site);
        (!is_right).then(|| format!("expected {}, got {}", shown(expected), shown(got)))
    }
}

//! What the samples show of one field, and what the statement says of it.

use super::formula::{Formula, Known, Measure, Name};
use super::layout::{Layout, Seen, number};
use super::statement::{Chain, Property, Sentence, Statement};

pub struct Evidence<'a> {
    pub layout: &'a Layout,
    pub seen: &'a [Vec<Seen<'a>>],
    pub names: &'a [String],
    pub statement: &'a Statement,
}

#[derive(Clone, Copy)]
pub struct FieldEvidence<'a> {
    pub all: &'a Evidence<'a>,
    pub id: usize,
    /// The earlier fields that its description may name.
    pub scope: &'a [usize],
    /// It is alone on a repeated line, and the rounds are to be seen as an array.
    pub is_column: bool,
}

/// What the statement says of a field's value, or of its length, and no sample contradicts.
#[derive(Default)]
pub struct Stated {
    pub lows: Vec<Formula>,
    pub highs: Vec<Formula>,
    pub conditions: Vec<String>,
    /// As in `a_i ≠ a_j` and `a_i < a_{i+1}`.
    pub is_distinct: bool,
}

pub fn compare(left: f64, sign: char, right: f64) -> bool {
    match sign {
        '<' => left < right,
        '≤' => left <= right,
        '>' => left > right,
        '≥' => left >= right,
        '=' => left == right,
        _ => left != right,
    }
}

impl Evidence<'_> {
    pub fn is_number(&self, field: usize) -> bool {
        self.seen[field].iter().flat_map(|seen| seen.tokens).all(|token| number(token).is_some())
            && !self.is_digits(field)
    }

    pub fn is_integer(&self, field: usize) -> bool {
        let mut tokens = self.seen[field].iter().flat_map(|seen| seen.tokens);
        self.is_number(field) && tokens.all(|token| !token.contains('.'))
    }

    /// Whether what looks like a number is a string, as `1011` may be.
    fn is_digits(&self, field: usize) -> bool {
        let seen = &self.seen[field];
        let is_joined =
            |it: &Seen<'_>| it.known[field].is_some_and(|own| own.length > it.tokens.len());
        if self.layout.fields[field].length.is_some() {
            return seen.iter().any(is_joined);
        }
        let variables = &self.statement.variables;
        if variables.iter().any(|it| it.range.is_some() && self.has_name(field, &it.name)) {
            return false;
        }
        let tokens = Vec::from_iter(seen.iter().map(|seen| seen.tokens[0]));
        let is_length = |other: usize| {
            let length = |it: &Seen<'_>| Formula::Value(other).evaluate(&it.known);
            seen.iter().all(|it| length(it) == Some(it.tokens[0].len() as f64))
        };
        let longest = tokens.iter().map(|token| token.len()).max().unwrap_or_default();
        let is_binary = tokens.iter().all(|it| it.bytes().all(|digit| b"01".contains(&digit)));
        let is_round = tokens.iter().all(|it| it.trim_end_matches('0').len() < 2);
        (longest > 3 && is_binary && !is_round || longest > 2 && (0..field).any(is_length))
            && !self.layout.is_count(field)
    }

    pub fn is_called(&self, field: usize, name: &Name) -> bool {
        if Sentence::is_any_string(name) {
            !self.is_number(field)
        } else {
            self.has_name(field, name)
        }
    }

    /// `a_i` names `a_1` too. `a_2` does not, if that is a field of its own.
    fn has_name(&self, field: usize, name: &Name) -> bool {
        let is_taken = || self.layout.fields.iter().any(|it| it.name.as_ref() == Some(name));
        let own = self.layout.fields[field].name.as_ref();
        let is_specific = !name.index.is_empty() && !name.index.contains(['i', 'j']);
        own.is_some_and(|own| own == name || own.base == name.base && !(is_specific && is_taken()))
    }

    /// The value of a number, or the length of a string.
    pub fn term(&self, field: usize) -> Formula {
        if self.is_number(field) { Formula::Value(field) } else { Formula::Length(field) }
    }
}

impl<'a> FieldEvidence<'a> {
    pub fn seen(&self) -> &'a [Seen<'a>] {
        &self.all.seen[self.id]
    }

    pub fn tokens(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.seen().iter().flat_map(|seen| seen.tokens).copied()
    }

    pub fn is_array(&self) -> bool {
        self.all.layout.fields[self.id].length.is_some()
    }

    pub fn is_count(&self, field: usize) -> bool {
        self.all.layout.is_count(field)
    }

    /// The earlier single integers but for the number of tests, the latest first.
    pub fn earlier_integers(&self) -> impl Iterator<Item = usize> {
        let is_single = |id: &usize| self.all.layout.fields[*id].length.is_none();
        self.scope
            .iter()
            .rev()
            .copied()
            .filter(is_single)
            .filter(|&id| self.all.is_integer(id) && !self.all.layout.counts_tests(id))
    }

    /// Whether every value in the samples bears this out.
    pub fn always(&self, left: &Formula, sign: char, right: &Formula) -> bool {
        let holds = |known: &Known| {
            let both = left.evaluate(known).zip(right.evaluate(known));
            both.is_some_and(|(left, right)| compare(left, sign, right))
        };
        self.seen().iter().all(|seen| {
            let mut known = seen.known.clone();
            seen.tokens.iter().all(|token| {
                known[self.id] = Some(Measure { value: number(token), length: token.len() });
                holds(&known)
            })
        })
    }

    /// The sentences that name it, or that name nothing but counts.
    pub fn sentences(&self) -> impl Iterator<Item = &'a Sentence> {
        self.all.statement.sentences.iter().filter(|sentence| {
            let names = |id| sentence.names().any(|name| self.all.is_called(id, name));
            names(self.id) || !(0..self.all.seen.len()).filter(|&id| !self.is_count(id)).any(names)
        })
    }

    /// Call this only if the samples agree, since it marks the claim as taken up.
    pub fn is_said(&self, property: Property) -> bool {
        let claims = self.sentences().flat_map(|sentence| &sentence.properties);
        claims.filter(|(said, _)| *said == property).map(|(_, used)| used.set(true)).count() > 0
    }

    /// For words such as "even", which a sentence may use of anything.
    pub fn is_said_by_name(&self, property: Property) -> bool {
        let is_said = |sentence: &&Sentence| sentence.properties.iter().any(|it| it.0 == property);
        let mut names = self.sentences().filter(is_said).flat_map(Sentence::names);
        names.any(|name| self.all.is_called(self.id, name)) && self.is_said(property)
    }

    /// The value that the statement gives an array's first element, as in `a_1 = 0`.
    pub fn first_element(&self) -> Option<f64> {
        let own = self.all.layout.fields[self.id].name.as_ref().filter(|_| self.is_array())?;
        let mut chains = self.all.statement.sentences.iter().flat_map(|sentence| &sentence.chains);
        chains.find_map(|(chain, used)| {
            let is_it = chain.signs == ['='] && chain.lists[0][0].name() == Some(own);
            let value = chain.lists[1][0].constant().filter(|_| is_it)?;
            let holds = |seen: &Seen<'_>| seen.tokens.first() == Some(&&*value.to_string());
            self.seen().iter().all(holds).then(|| used.set(true)).map(|()| value)
        })
    }

    pub fn stated(&self) -> Stated {
        let (mut stated, own) = (Stated::default(), self.all.term(self.id));
        let chains = self.all.statement.sentences.iter().flat_map(|sentence| &sentence.chains);
        for (chain, used) in chains {
            for (at, list) in chain.lists.iter().enumerate() {
                let terms = list.iter().filter_map(|it| Some((it, self.resolve(it)?)));
                for (written, term) in terms.filter(|(_, term)| term.uses(self.id)) {
                    let is_magnitude =
                        matches!((written, &term), (Formula::Size(_), Formula::Value(_)));
                    for (sign, other) in [true, false]
                        .map(|side| self.neighbours(chain, at, side, term == own))
                        .concat()
                    {
                        if other == own && term == own {
                            stated.is_distinct |= "<>≠".contains(sign);
                        } else if other.uses(self.id) || !self.always(&term, sign, &other) {
                            continue;
                        } else if is_magnitude && "<≤".contains(sign) {
                            self.bound(&mut stated, mirrored(sign), other.clone().negated());
                            self.bound(&mut stated, sign, other);
                        } else if term == own {
                            self.bound(&mut stated, sign, other);
                        } else if !is_magnitude {
                            self.condition(&mut stated, &term, sign, &other);
                        }
                        used.set(true);
                    }
                }
            }
        }
        stated
    }

    fn resolve(&self, formula: &Formula) -> Option<Formula> {
        formula.resolve(&|name, is_barred| {
            let mut fields = self.scope.iter().copied().chain([self.id]);
            let id = fields.rfind(|&id| self.all.is_called(id, name))?;
            let is_single = id == self.id || self.all.layout.fields[id].length.is_none();
            let fits = if self.all.is_number(id) { !is_barred || id == self.id } else { is_barred };
            (is_single && fits).then(|| self.all.term(id))
        })
    }

    /// What list `at` is compared with on one side. In `1 ≤ l < r ≤ n`, `l` is below `n`, since
    /// `r` comes later in the input.
    fn neighbours(
        &self,
        chain: &Chain,
        at: usize,
        to_right: bool,
        may_pass: bool,
    ) -> Vec<(char, Formula)> {
        let steps: Vec<_> = match to_right {
            true => (at + 1..chain.lists.len()).map(|next| (chain.signs[next - 1], next)).collect(),
            false => (0..at).rev().map(|next| (mirrored(chain.signs[next]), next)).collect(),
        };
        let is_field = |term: &Formula| {
            let is_called = |name| (0..self.all.seen.len()).any(|id| self.all.is_called(id, name));
            term.leaves().into_iter().filter_map(Formula::name).any(is_called)
        };
        let mut passed = None;
        for (sign, next) in steps {
            let sign = match (passed.unwrap_or(sign), sign) {
                ('≤', '<') | ('<', '≤') => '<',
                ('≥', '>') | ('>', '≥') => '>',
                (before, _) if before == sign && (passed.is_none() || sign != '≠') => sign,
                _ => break,
            };
            let known = chain.lists[next].iter().filter_map(|it| Some((sign, self.resolve(it)?)));
            match Vec::from_iter(known) {
                known if known.is_empty() && may_pass && chain.lists[next].iter().any(is_field) => {
                    passed = Some(sign)
                }
                known => return known,
            }
        }
        Vec::new()
    }

    fn bound(&self, stated: &mut Stated, sign: char, other: Formula) {
        let is_real = self.all.is_number(self.id) && !self.all.is_integer(self.id);
        if sign == '≠' || is_real && "<>".contains(sign) {
            self.condition(stated, &self.all.term(self.id), '≠', &other);
        }
        let other = match other.constant() {
            // The bars held a number that is too long for 64 bits.
            Some(1e9..) if !self.all.is_number(self.id) => return,
            Some(huge) if huge.abs() > i64::MAX as f64 => Formula::Number(9e18_f64.copysign(huge)),
            _ => other,
        };
        let step = f64::from(!is_real && "<>".contains(sign));
        stated.lows.extend(">≥=".contains(sign).then(|| other.clone().plus(step)));
        stated.highs.extend("<≤=".contains(sign).then(|| other.plus(-step)));
    }

    fn condition(&self, stated: &mut Stated, left: &Formula, sign: char, right: &Formula) {
        let [left, right] = [left, right].map(|side| side.text(self.all.names));
        let sign = sign.to_string().replace('≤', "<=").replace('≥', ">=").replace('≠', "!=");
        let text = format!("{left} {sign} {right}");
        if !stated.conditions.contains(&text) {
            stated.conditions.push(text);
        }
    }
}

fn mirrored(sign: char) -> char {
    "<>≤≥".chars().zip("><≥≤".chars()).find(|(from, _)| *from == sign).map_or(sign, |(_, to)| to)
}

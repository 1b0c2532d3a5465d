//! What lies between a case's texts and the driver of a class.

use std::path::Path;

use anyhow::{Context, Result};

use super::checker::Texts;
use super::feed;
use crate::check::{Content, Feedback, compare_outcomes};
use crate::model::text::visible;
use crate::model::{
    Calls, Comparison, Data, Execution, Notation, OrUsage, Parser, Returned, Signature, Value,
};

/// Those of a case, and its answer if it has one.
pub fn read_calls<'a>(
    texts: &Texts<'_>,
    signature: &'a Signature,
) -> Result<(Calls<'a>, Option<Returned>)> {
    let read = |text: &str| Calls::read(text, signature);
    let mut calls = read_notation(&texts.case.input, &texts.input, signature, read)?;
    let answer = texts.case.answer.as_ref().zip(texts.answer.as_ref());
    let read = |(data, answer)| read_notation(data, answer, signature, |it| calls.read_answer(it));
    // A checker may have answers of its own kind, so a bad one is refused only when it is compared.
    let answer = answer.map(read).and_then(Result::ok);
    calls.wants_prefix = answer.as_ref().is_some_and(|answer| answer.prefix.is_some());
    Ok((calls, answer))
}

pub fn driver_input(calls: &Calls<'_>) -> Content {
    Content::Bytes(calls.to_driver().into_bytes().into())
}

/// What the driver wrote, in the site's notation.
pub fn output(calls: &Calls<'_>, written: &[u8]) -> Result<Vec<u8>> {
    Ok(calls.outcome(&String::from_utf8_lossy(written))?.text(calls.signature.site).into_bytes())
}

/// What a class prints is for debugging, so it is shown with its stderr.
pub fn keep_printed(run: &mut Execution, stdout: &Content, most: usize) -> Result<()> {
    let mut printed = visible(stdout.head(most as u64)?);
    if stdout.size() > most as u64 {
        printed += "…";
    }
    if !printed.is_empty() && !printed.ends_with('\n') {
        printed += "\n";
    }
    run.raw_stderr.iter_mut().chain([&mut run.stderr]).for_each(|it| it.insert_str(0, &printed));
    Ok(())
}

pub fn compare(
    texts: &Texts<'_>,
    (data, answer): (&Data, &Content),
    output: &Content,
    signature: &Signature,
    comparison: Comparison,
) -> Result<Feedback> {
    let (calls, expected) = read_calls(texts, signature)?;
    let again = || read_notation(data, answer, signature, |text| calls.read_answer(text));
    let expected = expected.map_or_else(again, Ok)?;
    let text = String::from_utf8_lossy(&output.head(u64::MAX)?).into_owned();
    // What is of the wrong type, such as NaN, equals no answer.
    let got = calls.read_answer(&text).unwrap_or_else(|_| {
        let value = Parser::new(&text, Notation::Of(signature.site)).value();
        Returned::of(value.unwrap_or_else(|_| Value::Word(text.trim().into())))
    });
    Ok(compare_outcomes(&calls, &expected, &got, comparison))
}

fn read_notation<T>(
    data: &Data,
    content: &Content,
    signature: &Signature,
    read: impl Fn(&str) -> Result<T>,
) -> Result<T> {
    let mut text = Vec::new();
    feed::write(content, false, &mut text)?;
    let path = data.path().unwrap_or(Path::new("the case"));
    let with_method = |error: anyhow::Error| match &signature.methods[..] {
        [method] if signature.constructor.is_none() => {
            anyhow::anyhow!("{error:#}\nit is for {}.{method}", signature.class)
        }
        _ => error,
    };
    (read(&String::from_utf8_lossy(&text)).map_err(with_method))
        .with_context(|| format!("{} does not fit the signature", path.display()))
        .or_usage()
}

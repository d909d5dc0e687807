//! Writes values in the format of Python's `marshal`, which the host reads without an import.
//! These few types have had the same codes since Python 2.5.

use serde_json::Value;

/// Strings become Python's own `str`: bytes in Python 2, text in Python 3.
pub fn encode(value: &Value, python2: bool, out: &mut Vec<u8>) {
    let mut head = |code: u8, number: i32| {
        out.push(code);
        out.extend(number.to_le_bytes());
    };
    match value {
        Value::Null => out.push(b'N'),
        Value::Bool(truth) => out.push(if *truth { b'T' } else { b'F' }),
        Value::Number(number) => match number.as_i64() {
            Some(whole) if i32::try_from(whole).is_ok() => head(b'i', whole as i32),
            Some(whole) => {
                let digits = (64 - whole.unsigned_abs().leading_zeros()).div_ceil(15);
                head(b'l', digits as i32 * whole.signum() as i32);
                let digit =
                    |at| ((whole.unsigned_abs() >> (15 * at)) as u16 & 0x7fff).to_le_bytes();
                out.extend((0..digits).flat_map(digit));
            }
            None => {
                out.push(b'g');
                out.extend(number.as_f64().unwrap_or_default().to_le_bytes());
            }
        },
        Value::String(text) => {
            head(if python2 { b's' } else { b'u' }, text.len() as i32);
            out.extend(text.bytes());
        }
        Value::Array(items) => {
            head(b'[', items.len() as i32);
            items.iter().for_each(|item| encode(item, python2, out));
        }
        Value::Object(map) => {
            out.push(b'{');
            for (key, value) in map {
                encode(&key.as_str().into(), python2, out);
                encode(value, python2, out);
            }
            out.push(b'0');
        }
    }
}

//! Finds a grid, crosses and rings among line segments, at any size, origin and pen path.

use std::f64::consts::TAU;

pub type Point = [f64; 2];
pub type Segment = [Point; 2];

/// More than any mark or grid needs; they bound the search for pairs.
const MOST_SEGMENTS: usize = 3000;
const MOST_LINES: usize = 400;

pub fn length([a, b]: Segment) -> f64 {
    (b[0] - a[0]).hypot(b[1] - a[1])
}

fn along([a, b]: Segment, share: f64) -> Point {
    [a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])]
}

/// Joins segments that lie on one straight line and are at most `gap` apart.
fn straightened(segments: &[Segment], gap: f64) -> Vec<Segment> {
    let mut waiting: Vec<Segment> =
        segments.iter().copied().filter(|it| length(*it) > 0.0).collect();
    waiting.sort_by(|a, b| length(*a).total_cmp(&length(*b)));
    waiting.drain(..waiting.len().saturating_sub(MOST_SEGMENTS));
    let mut lines = Vec::new();
    while let Some(mut line) = waiting.pop().filter(|_| lines.len() < MOST_LINES) {
        loop {
            let ([a, b], size, before) = (line, length(line), waiting.len());
            let direction = [(b[0] - a[0]) / size, (b[1] - a[1]) / size];
            let ahead = |p: Point| (p[0] - a[0]) * direction[0] + (p[1] - a[1]) * direction[1];
            let aside =
                |p: Point| ((p[0] - a[0]) * direction[1] - (p[1] - a[1]) * direction[0]).abs();
            let (mut from, mut to) = (0f64, size);
            waiting.retain(|[p, q]| {
                let (near, far) = (ahead(*p).min(ahead(*q)), ahead(*p).max(ahead(*q)));
                let joins = aside(*p).max(aside(*q)) <= 0.02 * size.max(5.0)
                    && near <= to + gap
                    && far >= from - gap;
                if joins {
                    (from, to) = (from.min(near), to.max(far));
                }
                !joins
            });
            line = [from, to].map(|it| along([a, b], it / size));
            if waiting.len() == before {
                break;
            }
        }
        lines.push(line);
    }
    lines
}

/// The two inner lines of each direction: their x, and their y.
#[derive(Clone, Copy)]
pub struct Grid([[f64; 2]; 2]);

impl Grid {
    /// Two lines each way that cross each other and go on for most of a cell.
    /// A border or a frame does not go on, so it is never taken for the grid.
    pub fn find(segments: &[Segment]) -> Option<Self> {
        // The gaps of a dashed line, and those between squares with rounded corners.
        [12.0, 30.0].into_iter().find_map(|gap| Self::across_gaps(segments, gap))
    }

    fn across_gaps(segments: &[Segment], gap: f64) -> Option<Self> {
        let level = |axis: usize| {
            let upright = |[a, b]: &Segment| {
                (a[axis] - b[axis]).abs() <= 0.07 * (a[1 - axis] - b[1 - axis]).abs()
            };
            let lines: Vec<Segment> = segments.iter().copied().filter(upright).collect();
            let mut lines = straightened(&lines, gap);
            lines.sort_by(|a, b| length(*b).total_cmp(&length(*a)));
            let place = |[a, b]: &Segment| {
                (
                    (a[axis] + b[axis]) / 2.0,
                    a[1 - axis].min(b[1 - axis]),
                    a[1 - axis].max(b[1 - axis]),
                )
            };
            let lines: Vec<_> = lines.iter().take(16).map(place).collect();
            let pairs = lines
                .iter()
                .flat_map(|a| lines.iter().map(move |b| ([a.0, b.0], a.1.max(b.1), a.2.min(b.2))));
            pairs.filter(|([a, b], ..)| b - a > 2.0).collect::<Vec<_>>()
        };
        // How far, in cells, the lines reach beyond a pair: one is ideal.
        let reach = |[low, high]: [f64; 2], from: f64, to: f64| {
            [(low - from) / (high - low), (to - high) / (high - low)]
        };
        let (columns, rows) = (level(0), level(1));
        let grids = columns.iter().flat_map(|x| {
            rows.iter().map(move |y| {
                (Self([x.0, y.0]), [reach(x.0, y.1, y.2), reach(y.0, x.1, x.2)].concat())
            })
        });
        let misfit = |reaches: &[f64]| reaches.iter().map(|it| (it - 1.0).abs()).sum::<f64>();
        let plausible =
            grids.filter(|(_, reaches)| reaches.iter().all(|it| (0.6..6.0).contains(it)));
        plausible.min_by(|a, b| misfit(&a.1).total_cmp(&misfit(&b.1))).map(|it| it.0)
    }

    pub fn cell_size(self) -> f64 {
        self.0.iter().map(|[low, high]| high - low).fold(0.0, f64::max)
    }

    /// The position that a point is in, counting from the bottom left.
    pub fn position(self, point: Point) -> Option<usize> {
        let [column, row] = [0, 1].map(|axis| {
            let [low, high] = self.0[axis];
            let index = ((point[axis] - low) / (high - low) + 1.0).floor();
            (0.0..3.0).contains(&index).then_some(index as usize)
        });
        Some(3 * row? + column?)
    }

    /// Whether a point is so close to a line that it is in neither square.
    pub fn divides(self, point: Point) -> bool {
        (0..2).any(|axis| {
            let [low, high] = self.0[axis];
            let cells = (point[axis] - low) / (high - low);
            (cells - cells.round()).abs() < 0.03
        })
    }

    /// The crosses and rings among segments that were drawn for one move, each with its centre.
    pub fn marks(self, segments: &[Segment]) -> Vec<(char, Point)> {
        let cell = self.cell_size();
        // A stroke through three in a row, or a pen dragged across the board, is no mark.
        let mut segments: Vec<Segment> =
            segments.iter().copied().filter(|it| length(*it) < 1.9 * cell).collect();
        let mut marks: Vec<(char, Point)> = Vec::new();
        let mut lines = straightened(&segments, 0.02 * cell);
        lines.retain(|it| length(*it) > 0.12 * cell);
        for (a, b) in lines.iter().flat_map(|a| lines.iter().map(move |b| (*a, *b))) {
            if let Some(centre) = crossing(a, b)
                .filter(|centre| marks.iter().all(|it| length([it.1, *centre]) > 0.4 * cell))
            {
                marks.push(('X', centre));
                segments.retain(|segment| {
                    ![a, b].iter().any(|line| segment.iter().all(|end| is_on(*line, *end)))
                });
            }
        }
        // The pen may have been down on its way to the mark, and away from it.
        let trims = (0..3).flat_map(|start| (0..3).map(move |end| (start, end)));
        let mut trimmed =
            trims.filter_map(|(start, end)| segments.get(start..segments.len().checked_sub(end)?));
        // A few lines beside a cross are the pen's path, or a box around it.
        let other =
            trimmed.find_map(|it| shape(it, cell).filter(|_| marks.is_empty() || it.len() > 7));
        marks.extend(other);
        marks
    }
}

fn is_on(line: Segment, point: Point) -> bool {
    length([line[0], point]) + length([point, line[1]]) < 1.01 * length(line)
}

/// Where a rising line and a falling one of like length cross, if that is well within both.
fn crossing(rising: Segment, falling: Segment) -> Option<Point> {
    let [a, b] = [rising, falling].map(|[p, q]| [q[0] - p[0], q[1] - p[1]]);
    let alike = (0.5..2.0).contains(&(length(rising) / length(falling)));
    if !alike || !(0.3..3.5).contains(&(a[1] / a[0])) || !(0.3..3.5).contains(&(-b[1] / b[0])) {
        return None;
    }
    let cross = |u: Point, v: Point| u[0] * v[1] - u[1] * v[0];
    let between = [falling[0][0] - rising[0][0], falling[0][1] - rising[0][1]];
    let shares = [cross(between, b) / cross(a, b), cross(between, a) / cross(a, b)];
    shares.iter().all(|it| (0.2..0.8).contains(it)).then(|| along(rising, shares[0]))
}

/// Reads all the segments as one mark, by where their ink lies within their own bounds.
fn shape(segments: &[Segment], cell: f64) -> Option<(char, Point)> {
    let steps = (240 / segments.len().max(1)).max(1);
    let points = segments
        .iter()
        .flat_map(|it| (0..=steps).map(move |step| along(*it, step as f64 / steps as f64)));
    let points: Vec<Point> = points.collect();
    let [(left, right), (bottom, top)] = [0, 1].map(|axis| {
        points
            .iter()
            .fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it[axis]), high.max(it[axis])))
    });
    let (centre, half) = (
        [(left + right) / 2.0, (bottom + top) / 2.0],
        [(right - left) / 2.0, (top - bottom) / 2.0],
    );
    if half.iter().any(|it| !(0.04 * cell..0.9 * cell).contains(it))
        || !(0.4..2.5).contains(&(half[0] / half[1]))
    {
        return None;
    }
    let scaled: Vec<Point> =
        points.iter().map(|it| [0, 1].map(|axis| (it[axis] - centre[axis]) / half[axis])).collect();
    let sector = |[x, y]: &Point| ((y.atan2(*x) / TAU + 1.0) * 12.0) as usize % 12;
    let hollow = scaled.iter().all(|[x, y]| x.hypot(*y) > 0.45);
    let all_round = (0..12).all(|wanted| scaled.iter().any(|it| sector(it) == wanted));
    let diagonal = scaled.iter().all(|[x, y]| (x.abs() - y.abs()).abs() < 0.5);
    let four_arms = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]]
        .iter()
        .all(|corner| scaled.iter().any(|it| length([*it, *corner]) < 0.5));
    (hollow && all_round)
        .then_some(('O', centre))
        .or((diagonal && four_arms).then_some(('X', centre)))
}

//! A control-flow graph as inline SVG. dagre places the boxes, and the style sheet colours them.

use super::tokens::tokens;
use crate::text::{counted, grouped, pattern, shortened};
use base::measurement::Place;
use compiler::anatomy::{Block, Exit, Line};
use dagre::graph::{Graph, GraphOptions};
use dagre::layout::types::{LabelPos, Point};
use dagre::{EdgeLabel, LayoutOptions, NodeLabel};
use maud::{Markup, html};

/// Past this, laying a graph out takes too long, and nobody could read it.
const MOST_EDGES: usize = 150;
const MOST_LINES: usize = 24;
const MOST_COLUMNS: usize = 72;

// In pixels, for the 12px monospace type that the style sheet sets.
const COLUMN: f64 = 7.25;
const ROW: f64 = 17.0;
const HEADING: f64 = 24.0;
const PADDING: f64 = 9.0;

/// `counts` has, for each block, how often it ran, if that is known.
pub fn graph(function: &str, blocks: &[Block], counts: &[Option<u64>]) -> Markup {
    let edges: Vec<Edge> = blocks.iter().enumerate().flat_map(Edge::leaving).collect();
    let size = counted(blocks.len(), "block");
    if edges.len() > MOST_EDGES {
        return html! { p.asif-empty {
            code { (function) } " has " (size) " and " (edges.len()) " edges. "
            "A graph is drawn for up to " (MOST_EDGES) " edges."
        } };
    }
    let count = |index: usize| counts.get(index).copied().flatten();
    let nodes: Vec<_> =
        blocks.iter().zip(0..).map(|(it, at)| GraphNode::new(it, count(at))).collect();
    let placed = lay_out(&nodes, &edges);
    let boxes: Vec<_> = (0..nodes.len()).filter_map(|at| placed.node(&at.to_string())).collect();
    let paths: Vec<_> = edges.iter().filter_map(|edge| edge.find(&placed)).collect();
    let corners = boxes.iter().map(|it| corner(it, 1.0));
    let labels = paths.iter().map(|it| Point::new(it.x.unwrap_or(0.0) + it.width / 2.0, 0.0));
    let bends = paths.iter().flat_map(|path| path.points.iter().cloned());
    let (width, height) = (corners.chain(labels).chain(bends))
        .fold((0.0, 0.0), |(x, y), point| (f64::max(x, point.x), f64::max(y, point.y)));
    let (width, height) = ((width + PADDING).ceil(), (height + PADDING).ceil());
    html! {
        div.asif-graph tabindex="0" {
            svg role="img" viewBox={ "0 0 " (width) " " (height) } style={ "--width: " (width) "px" }
                aria-label={ "The control-flow graph of " (function) ", " (size) ". " (description(blocks)) }
            {
                @for (edge, path) in edges.iter().zip(&paths) { (edge.draw(path)) }
                @for (node, placed) in nodes.iter().zip(&boxes) { (node.draw(placed)) }
            }
        }
    }
}

/// The attribute by which the inspector links whatever came from one line of source.
pub fn link(place: &Place) -> String {
    format!("{}:{}", place.file, place.line)
}

fn lay_out(nodes: &[GraphNode], edges: &[Edge]) -> Graph<NodeLabel, EdgeLabel> {
    let mut graph =
        Graph::with_options(GraphOptions { directed: true, multigraph: true, compound: true });
    for (index, node) in nodes.iter().enumerate() {
        let (width, height) = node.size();
        graph.set_node(index.to_string(), Some(NodeLabel { width, height, ..Default::default() }));
    }
    for edge in edges {
        let label = EdgeLabel {
            width: COLUMN * edge.when.chars().count().max(1) as f64 + PADDING,
            height: ROW,
            labelpos: LabelPos::Center,
            ..Default::default()
        };
        graph.set_edge(edge.from.to_string(), edge.to.to_string(), Some(label), None);
    }
    let options = LayoutOptions {
        nodesep: 28.0,
        ranksep: 30.0,
        marginx: PADDING,
        marginy: PADDING,
        ..Default::default()
    };
    dagre::layout(&mut graph, Some(options));
    for name in edges.iter().filter(|edge| edge.from == edge.to).map(|edge| edge.from.to_string()) {
        let corners = graph.node(&name).map(|node| (corner(node, -1.0), corner(node, 1.0)));
        if let (Some((top, end)), Some(path)) = (corners, graph.edge_mut(&name, &name, None)) {
            // dagre's own loop would run from the top of the block to its bottom.
            let (out, leave, enter) = (path.x.unwrap_or(end.x), end.y - ROW, top.y + HEADING / 2.0);
            let points = [(end.x, leave), (out, leave), (out, enter), (end.x, enter)];
            path.points = points.map(|(x, y)| Point::new(x, y)).into();
        }
    }
    graph
}

/// The top left corner for a `side` of -1, and the bottom right one for 1.
fn corner(placed: &NodeLabel, side: f64) -> Point {
    let (x, y) = (placed.x.unwrap_or(0.0), placed.y.unwrap_or(0.0));
    Point::new(x + side * placed.width / 2.0, y + side * placed.height / 2.0)
}

/// The edges in words, for a reader who cannot see them.
fn description(blocks: &[Block]) -> String {
    let way = |Exit { to, when, .. }: &Exit| match when.as_str() {
        "" => blocks[*to].name.clone(),
        when => format!("{} on {when}", blocks[*to].name),
    };
    let sentence = |block: &Block| match block.exits.iter().map(way).collect::<Vec<_>>() {
        ways if ways.is_empty() => format!("{} ends the function.", block.name),
        ways => format!("{} goes to {}.", block.name, ways.join(", or to ")),
    };
    blocks.iter().map(sentence).collect::<Vec<_>>().join(" ")
}

struct GraphNode<'a> {
    name: &'a str,
    count: Option<u64>,
    /// What is shown, and the line that it stands for.
    rows: Vec<(String, Option<&'a Line>)>,
}

impl<'a> GraphNode<'a> {
    fn new(block: &'a Block, count: Option<u64>) -> GraphNode<'a> {
        // The edges say where a branch goes, and the alias notes would only widen the box.
        let annotations = pattern!(r", label %.*| !(tbaa|restrict|noalias)\([^)]*\)");
        let row = |line: &'a Line| {
            (shortened(&annotations.replace_all(&line.text, ""), MOST_COLUMNS), Some(line))
        };
        let mut rows: Vec<_> = block.lines.iter().map(row).collect();
        if rows.len() > MOST_LINES {
            let omitted = MOST_LINES - 2..rows.len() - 1;
            rows.splice(omitted.clone(), [(format!("… {} more", omitted.len()), None)]);
        }
        GraphNode { name: &block.name, count, rows }
    }

    fn times(&self) -> String {
        self.count.map(|count| format!("{}×", grouped(count))).unwrap_or_default()
    }

    fn size(&self) -> (f64, f64) {
        let heading = self.name.chars().count() + 2 + self.times().chars().count();
        let columns = self.rows.iter().map(|row| row.0.chars().count()).fold(heading, usize::max);
        (COLUMN * columns as f64 + 2.0 * PADDING, HEADING + ROW * self.rows.len() as f64 + PADDING)
    }

    fn draw(&self, placed: &NodeLabel) -> Markup {
        let (Point { x, y }, NodeLabel { width, height, .. }) = (corner(placed, -1.0), placed);
        html! {
            g.asif-block.asif-cold[self.count == Some(0)] transform=(format!("translate({x:.1} {y:.1})")) {
                rect.asif-box width=(width) height=(height) rx="6" {}
                path.asif-rule d={ "M0 " (HEADING) "H" (width) } {}
                text.asif-name x=(PADDING) y="16.5" { (self.name) }
                text.asif-times x=(width - PADDING) y="16.5" { (self.times()) }
                @for (index, (text, line)) in self.rows.iter().enumerate() {
                    @let top = HEADING + PADDING / 2.0 + ROW * index as f64;
                    g data-place=[line.and_then(|line| line.place.as_ref()).map(link)] {
                        rect x="1" y=(top) width=(width - 2.0) height=(ROW) {}
                        text x=(PADDING) y=(top + 12.5) {
                            @for (piece, class) in tokens(text) {
                                @if let Some(class) = class { tspan class=(class) { (piece) } } @else { (piece) }
                            }
                        }
                    }
                }
            }
        }
    }
}

/// All the ways from one block to another.
struct Edge {
    from: usize,
    to: usize,
    when: String,
    closes_loop: bool,
}

impl Edge {
    fn leaving((from, block): (usize, &Block)) -> Vec<Edge> {
        let mut exits: Vec<&Exit> = block.exits.iter().collect();
        exits.sort_by_key(|exit| exit.to);
        let edge = |exits: &[&Exit]| {
            let cases: Vec<_> = exits.iter().map(|exit| exit.when.as_str()).collect();
            let Exit { to, closes_loop, .. } = *exits[0];
            Edge { from, to, when: shortened(&cases.join(", "), 20), closes_loop }
        };
        exits.chunk_by(|one, next| one.to == next.to).map(edge).collect()
    }

    fn find<'a>(&self, graph: &'a Graph<NodeLabel, EdgeLabel>) -> Option<&'a EdgeLabel> {
        graph.edge(&self.from.to_string(), &self.to.to_string(), None)
    }

    fn draw(&self, placed: &EdgeLabel) -> Markup {
        let [.., before, tip] = &placed.points[..] else { return html! {} };
        let angle = (tip.y - before.y).atan2(tip.x - before.x).to_degrees();
        let (x, y) = (placed.x.unwrap_or(tip.x), placed.y.unwrap_or(tip.y));
        html! {
            g.asif-edge.asif-back[self.closes_loop] data-when=(self.when) {
                path d=(curve(&placed.points)) {}
                polygon points="0,0 -9,-4 -9,4"
                    transform=(format!("translate({:.1} {:.1}) rotate({angle:.0})", tip.x, tip.y)) {}
                text x=(format!("{x:.1}")) y=(format!("{:.1}", y + 4.0)) { (self.when) }
            }
        }
    }
}

/// A path through the first and last of `points`, which rounds off the others.
fn curve(points: &[Point]) -> String {
    let spell = |point: &Point| format!("{:.1} {:.1}", point.x, point.y);
    let between = |a: &Point, b: &Point| spell(&Point::new((a.x + b.x) / 2.0, (a.y + b.y) / 2.0));
    let bends = points.windows(3).map(|bend| {
        let (enter, leave) = (between(&bend[0], &bend[1]), between(&bend[1], &bend[2]));
        format!("L{enter}Q{} {leave}", spell(&bend[1]))
    });
    format!(
        "M{}{}L{}",
        spell(&points[0]),
        bends.collect::<String>(),
        spell(&points[points.len() - 1])
    )
}

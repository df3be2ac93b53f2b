@SuppressWarnings({"module", "exports"})
open module demo.shapes {
    requires transitive java.logging;
    requires static java.compiler;
    exports demo.shapes to demo.app, demo.test;
    uses demo.shapes.Renderer;
    provides demo.shapes.Renderer with demo.shapes.svg.SvgRenderer;
}

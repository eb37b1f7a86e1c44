"""Drawing the map. `panel.MapPanel` is the widget to embed."""

<!-- @component Runs the shortcuts, and opens the palette. -->

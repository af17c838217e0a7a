"""A GTK program for the tests. It prints what happens to it, and runs each line of its input as Python."""

import sys

import gi

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, GLib, Gtk


def say(*words):
    print(*words, flush=True)


def window(title, child, x=40):
    made = Gtk.Window(title=title, default_width=360, default_height=300)
    made.add(child)
    made.move(x, 40)
    made.show_all()
    return made


def form(title):
    global name, save, secret
    grid = Gtk.Grid(row_spacing=6, column_spacing=6, margin=12)
    name, secret = Gtk.Entry(hexpand=True), Gtk.Entry(visibility=False, text="hunter2-secret")
    size, count = Gtk.ComboBoxText(), Gtk.SpinButton.new_with_range(0, 10, 1)
    for choice in "Small", "Large":
        size.append_text(choice)
    for row, (label, field) in enumerate({"Name": name, "Password": secret, "Size": size, "Count": count}.items()):
        grid.attach(Gtk.Label(label=label, mnemonic_widget=field), 0, row, 1, 1)
        grid.attach(field, 1, row, 1, 1)
    gift, save = Gtk.CheckButton(label="Gift wrap"), Gtk.Button(label="Save")
    save.connect("clicked", lambda _: say("saved", name.get_text(), size.get_active_text(), count.get_value_as_int(), gift.get_active()))
    name.connect("activate", lambda _: say("entered", name.get_text()))
    canvas = Gtk.DrawingArea(vexpand=True, events=Gdk.EventMask.BUTTON_PRESS_MASK)
    canvas.connect("button-press-event", lambda _, event: say("pressed", event.button))
    for row, wide in enumerate([gift, save, Gtk.Button(label="Delete", sensitive=False), canvas], 4):
        grid.attach(wide, 0, row, 2, 1)
    return window(title, grid)


def red():
    """Covers part of the form, and stays above it."""
    area = Gtk.EventBox()
    area.override_background_color(Gtk.StateFlags.NORMAL, Gdk.RGBA(1, 0, 0, 1))
    area.connect("button-press-event", lambda *_: say("pressed red"))
    made = window("Cover", area, 240)
    made.set_keep_above(True)
    return made


def table(rows):
    store = Gtk.ListStore(str)
    for row in range(rows):
        store.append([f"Row {row}"])
    view = Gtk.TreeView(model=store)
    view.append_column(Gtk.TreeViewColumn("Rows", Gtk.CellRendererText(), text=0))
    return scrolled("Table", view)


def buttons(side):
    column = Gtk.VBox()
    for y in range(side):
        row = Gtk.HBox()
        for x in range(side):
            row.add(Gtk.Button(label=f"{x},{y}"))
        column.add(row)
    return scrolled("Buttons", column)


def scrolled(title, child):
    pane = Gtk.ScrolledWindow()
    pane.add(child)
    return window(title, pane)


def terminal():
    gi.require_version("Vte", "2.91")
    from gi.repository import Vte

    box, run = Gtk.VBox(), Gtk.Button(label="Run")
    box.add(Vte.Terminal())
    box.add(run)
    return window("Editor", box)


def obey(*_):
    line = sys.stdin.readline()
    if not line:
        sys.exit()
    exec(line, globals())
    GLib.timeout_add(300, say, "did", line.strip(), priority=GLib.PRIORITY_LOW)
    return True


GLib.io_add_watch(sys.stdin, GLib.PRIORITY_DEFAULT, GLib.IO_IN | GLib.IO_HUP, obey)
Gtk.main()

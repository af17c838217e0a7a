"""A GTK 4 window with a name, and both kinds of field that hide a password."""

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import GLib, Gtk

box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
box.append(Gtk.Label(label="Name"))
box.append(Gtk.Entry(text="* ann"))
box.append(Gtk.PasswordEntry(text="hunter2", show_peek_icon=True))
box.append(Gtk.Entry(text="hunter2", visibility=False))
Gtk.Window(title="Sign in", child=box).present()
GLib.MainLoop().run()

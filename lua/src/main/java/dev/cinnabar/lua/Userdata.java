package dev.cinnabar.lua;

/** The only userdata a script can meet: the null pointer, which stands for JSON's null. */
public enum Userdata {
    NULL
}

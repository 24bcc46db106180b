package org.canele.tests.twins;

/**
 * What the generator must know of a datatype to make room for it, in elements. No element is
 * selected twice, or lies outside the bounds.
 *
 * @param name the expression for it
 * @param hasStruct whether a struct went into it, which changes the units of Open MPI's API
 */
record Shape(String name, Element element, int size, int lb, int extent, boolean hasStruct) {}

/** Users, their rules, and the ACL command. */
@NullMarked
package dev.cinnabar.commands.acl;

import org.jspecify.annotations.NullMarked;

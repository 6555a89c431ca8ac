package dev.cinnabar.scripting;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.lua.LuaString;
import dev.cinnabar.lua.LuaTable;
import dev.cinnabar.resp.ReplyWriter;
import java.util.Collections;
import org.junit.jupiter.api.Test;

class LuaToReplyTest {
    @Test
    void aFlatTableOfOneLongStringMeetsTheLimit() {
        LuaTable copies = new LuaTable(
                Collections.nCopies(3000, new LuaString(new byte[1 << 20])).toArray());
        ReplyWriter reply = new ReplyWriter(_ -> {});
        reply.switchTo((_, _) -> true);
        assertThatThrownBy(() -> LuaToReply.write(copies, reply, false)).hasMessageContaining("larger than 2 GB");
    }
}

package dev.cinnabar.catalog;

import dev.cinnabar.cluster.Cluster;
import dev.cinnabar.cluster.migrate.MigrateCommand;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.acl.AclCommands;
import dev.cinnabar.commands.arrays.SparseArrays;
import dev.cinnabar.commands.bitmaps.BitCommands;
import dev.cinnabar.commands.bitmaps.BitFieldCommands;
import dev.cinnabar.commands.bitmaps.BitopCommand;
import dev.cinnabar.commands.bloom.BloomCommands;
import dev.cinnabar.commands.connection.ClientCommands;
import dev.cinnabar.commands.connection.ClientListCommands;
import dev.cinnabar.commands.connection.ConnectionCommands;
import dev.cinnabar.commands.connection.SessionCommands;
import dev.cinnabar.commands.connection.UnblockCommand;
import dev.cinnabar.commands.geo.PositionCommands;
import dev.cinnabar.commands.geo.SearchCommands;
import dev.cinnabar.commands.hashes.HashCommands;
import dev.cinnabar.commands.hyperloglog.HyperLogLogCommands;
import dev.cinnabar.commands.introspection.CommandCommands;
import dev.cinnabar.commands.keys.DatabaseCommands;
import dev.cinnabar.commands.keys.ExpiryCommands;
import dev.cinnabar.commands.keys.KeyCommands;
import dev.cinnabar.commands.keys.KeySearchCommands;
import dev.cinnabar.commands.keys.TransferCommands;
import dev.cinnabar.commands.limits.LimitFigures;
import dev.cinnabar.commands.lists.ListCommands;
import dev.cinnabar.commands.monitoring.Monitoring;
import dev.cinnabar.commands.pubsub.PubSubCommands;
import dev.cinnabar.commands.server.AbsentFeatures;
import dev.cinnabar.commands.server.ConfigCommands;
import dev.cinnabar.commands.server.DebugCommand;
import dev.cinnabar.commands.server.InfoCommand;
import dev.cinnabar.commands.server.ServerCommands;
import dev.cinnabar.commands.sets.SetCommands;
import dev.cinnabar.commands.sort.SortCommands;
import dev.cinnabar.commands.sortedsets.SortedSets;
import dev.cinnabar.commands.streams.StreamCommands;
import dev.cinnabar.commands.strings.CounterCommands;
import dev.cinnabar.commands.strings.IncrexCommand;
import dev.cinnabar.commands.strings.LcsCommand;
import dev.cinnabar.commands.strings.MultipleStringCommands;
import dev.cinnabar.commands.strings.StringCommands;
import dev.cinnabar.commands.strings.SubstringCommands;
import dev.cinnabar.commands.tracking.TrackingCommands;
import dev.cinnabar.commands.transactions.TransactionCommands;
import dev.cinnabar.persistence.DumpCommands;
import dev.cinnabar.persistence.SaveCommands;
import dev.cinnabar.persistence.aof.AofCommands;
import dev.cinnabar.replication.Replication;
import dev.cinnabar.scripting.Scripting;

/** Everything that a server can do. */
public final class Catalog {
    private Catalog() {}

    public static Declarations commands() {
        Declarations all = new Declarations();
        SaveCommands.declare(all); // These two are first, so that their fields lead their sections of INFO.
        InfoCommand.declare(all);
        LimitFigures.declare(all);
        AofCommands.declare(all);
        ServerCommands.declare(all);
        Monitoring.declare(all);
        AbsentFeatures.declare(all);
        AclCommands.declare(all);
        ConfigCommands.declare(all);
        CommandCommands.declare(all);
        DebugCommand.declare(all);

        ConnectionCommands.declare(all);
        SessionCommands.declare(all);
        ClientCommands.declare(all);
        ClientListCommands.declare(all);
        PubSubCommands.declare(all);
        TrackingCommands.declare(all);
        TransactionCommands.declare(all);
        UnblockCommand.declare(all);

        KeyCommands.declare(all);
        ExpiryCommands.declare(all);
        TransferCommands.declare(all);
        DumpCommands.declare(all);
        MigrateCommand.declare(all);
        KeySearchCommands.declare(all);
        DatabaseCommands.declare(all, SaveCommands::afterFlushAll);

        StringCommands.declare(all);
        MultipleStringCommands.declare(all);
        SubstringCommands.declare(all);
        LcsCommand.declare(all);
        CounterCommands.declare(all);
        IncrexCommand.declare(all);
        BitCommands.declare(all);
        BitFieldCommands.declare(all);
        BitopCommand.declare(all);
        HyperLogLogCommands.declare(all);
        BloomCommands.declare(all);

        ListCommands.declare(all);

        HashCommands.declare(all);
        SetCommands.declare(all);

        SortedSets.declare(all);
        PositionCommands.declare(all);
        SearchCommands.declare(all);

        SortCommands.declare(all);

        StreamCommands.declare(all);
        SparseArrays.declare(all);

        Scripting.declare(all);
        Replication.declare(all);
        Cluster.declare(all);
        return all;
    }
}

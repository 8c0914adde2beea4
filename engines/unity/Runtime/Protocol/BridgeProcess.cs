using System;
using System.Diagnostics;
using System.Linq;
using System.Text.RegularExpressions;

namespace Tdg
{
    /// <summary>Starts and stops <c>tdg bridge</c>.</summary>
    public sealed class BridgeProcess : IDisposable
    {
        // A bridge whose game has crashed stops by itself.
        const string OrphanSeconds = "20";

        readonly Process process;

        /// <param name="command">The program, and any arguments that come before "bridge".</param>
        /// <param name="examples">The file in which recorded examples are kept.</param>
        public BridgeProcess(string[] command, string pack, string examples, int bridgePort, int replyPort)
        {
            var args = command.Skip(1).Concat(new[]
            {
                "bridge", pack, "--listen", bridgePort.ToString(), "--send", replyPort.ToString(),
                "--examples", examples, "--exit-after", OrphanSeconds,
            });
            process = Process.Start(new ProcessStartInfo(command[0], string.Join(" ", args.Select(Quoted)))
            {
                UseShellExecute = false,
                CreateNoWindow = true,
            });
        }

        public bool Running { get { return !process.HasExited; } }

        public void Dispose()
        {
            if (Running)
            {
                process.Kill();
                process.WaitForExit(1000); // so that its port is free for the next one
            }
            process.Dispose();
        }

        // Backslashes are special only before a quote.
        static string Quoted(string arg)
        {
            return "\"" + Regex.Replace(arg, "(\\\\*)(\"|$)", m => m.Groups[1].Value + m.Groups[1].Value + (m.Groups[2].Length > 0 ? "\\\"" : "")) + "\"";
        }
    }
}

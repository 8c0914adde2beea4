using System;
using System.Collections.Generic;
using System.Text;

namespace Tdg
{
    /// <summary>The part of OSC that the bridge speaks: ints, floats and percent-encoded text.</summary>
    public static class Osc
    {
        public static byte[] Encode(string address, IEnumerable<object> args)
        {
            var tags = ",";
            var body = new List<byte>();
            foreach (var arg in args)
            {
                tags += arg is int ? "i" : arg is float ? "f" : "s";
                if (arg is int) body.AddRange(BigEndian(BitConverter.GetBytes((int)arg)));
                else if (arg is float) body.AddRange(BigEndian(BitConverter.GetBytes((float)arg)));
                else body.AddRange(Padded(Uri.EscapeDataString(arg.ToString())));
            }
            body.InsertRange(0, Padded(tags));
            body.InsertRange(0, Padded(address));
            return body.ToArray();
        }

        /// <summary>Returns the address joined to the type tags, or null if the packet is unreadable.</summary>
        public static string Decode(byte[] packet, List<object> args)
        {
            var at = 0;
            var address = Text(packet, ref at);
            var tags = Text(packet, ref at);
            if (!tags.StartsWith(",", StringComparison.Ordinal)) return null;
            foreach (var tag in tags.Substring(1))
            {
                if (at + 4 > packet.Length) return null;
                if (tag == 's') args.Add(Uri.UnescapeDataString(Text(packet, ref at)));
                else if (tag == 'i') args.Add(BitConverter.ToInt32(Word(packet, ref at), 0));
                else if (tag == 'f') args.Add(BitConverter.ToSingle(Word(packet, ref at), 0));
                else return null;
            }
            return address + tags;
        }

        static byte[] BigEndian(byte[] bytes)
        {
            if (BitConverter.IsLittleEndian) Array.Reverse(bytes);
            return bytes;
        }

        static byte[] Padded(string text)
        {
            return Encoding.ASCII.GetBytes(text + new string('\0', 4 - text.Length % 4));
        }

        static byte[] Word(byte[] packet, ref int at)
        {
            var word = new byte[4];
            Array.Copy(packet, at, word, 0, 4);
            at += 4;
            return BigEndian(word);
        }

        static string Text(byte[] packet, ref int at)
        {
            var end = at < packet.Length ? Array.IndexOf(packet, (byte)0, at) : -1;
            if (end < 0) return "";
            var text = Encoding.ASCII.GetString(packet, at, end - at);
            at = end + 4 - end % 4;
            return text;
        }
    }
}

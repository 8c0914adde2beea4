using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

namespace Tdg
{
    /// <summary>A gesture pack, as its JSON file holds it. It uses no reflection, so IL2CPP may strip freely.</summary>
    public sealed class PackFile
    {
        const int NewestVersion = 2;

        /// <summary>The gestures' names, in the file's order.</summary>
        public readonly List<string> Gestures = new List<string>();
        public readonly List<Samples> Ordinary = new List<Samples>();
        public readonly string Device;
        public readonly bool YUp;
        public readonly double Beta;
        /// <summary>Coordinates in a point, or 0 if it has no examples.</summary>
        public int Dimensions { get; private set; }

        readonly Dictionary<string, List<Samples>> examples = new Dictionary<string, List<Samples>>();
        readonly Dictionary<string, long> options = new Dictionary<string, long>();
        readonly JObject document;
        string fileText;

        PackFile(JObject parsed)
        {
            document = parsed;
            if ((string)parsed["format"] != "tdg-pack") throw new InvalidDataException("This is not a gesture pack.");
            var version = (int)parsed["version"];
            if (version < 1 || version > NewestVersion) throw new InvalidDataException($"The pack has format version {version}. Upgrade the package.");
            Device = (string)parsed["device"];
            Known(Native.Devices, Device);
            YUp = (string)parsed["y_axis"] == "up";
            Beta = Known(Native.Betas, ((string)parsed["strictness"] ?? "normal").Replace(' ', '_'));
            foreach (var gesture in (JObject)parsed["gestures"])
                foreach (var example in (JArray)gesture.Value) Take(gesture.Key, Samples.Read(example));
            foreach (var movement in (JArray)parsed["ordinary"] ?? new JArray()) Ordinary.Add(Fitting(Samples.Read(movement)));
            foreach (var gesture in (JObject)parsed["options"] ?? new JObject())
                options[gesture.Key] = ((JObject)gesture.Value).Properties().Sum(option =>
                    (bool)option.Value ? Known(Native.Options, option.Name) : option.Name == "held" ? Native.Options["not_held"] : 0);
        }

        public static PackFile Empty(string device = "pointer", bool yUp = false) { return new PackFile(EmptyDocument(device, yUp ? "up" : "down")); }

        public static JObject EmptyDocument(string device, string yAxis)
        {
            return new JObject { ["format"] = "tdg-pack", ["version"] = 1, ["device"] = device, ["y_axis"] = yAxis, ["gestures"] = new JObject() };
        }

        /// <summary>Throws an InvalidDataException that names the cause.</summary>
        public static PackFile Parse(string json)
        {
            try { return new PackFile(JObject.Parse(json.TrimStart('\uFEFF'))); }
            catch (Exception error) when (!(error is InvalidDataException))
            {
                throw new InvalidDataException("The pack is damaged: " + error.Message, error);
            }
        }

        public IList<Samples> ExamplesOf(string gesture) { return examples.ContainsKey(gesture) ? examples[gesture] : new List<Samples>(); }

        /// <summary>A gesture's options, as the core's bit flags.</summary>
        public long OptionsOf(string gesture) { return options.ContainsKey(gesture) ? options[gesture] : 0; }

        public void Add(string gesture, Samples example)
        {
            if (string.IsNullOrWhiteSpace(gesture) || gesture.Length > 200 || gesture.Any(letter => letter < ' '))
                throw new InvalidDataException("A gesture's name must be one line of text, of 1 to 200 characters.");
            var written = example.Written();
            Take(gesture, Samples.Read(written));
            var all = (JObject)document["gestures"];
            if (all[gesture] == null) all[gesture] = new JArray();
            ((JArray)all[gesture]).Add(written);
        }

        public void Remove(string gesture)
        {
            Gestures.Remove(gesture);
            examples.Remove(gesture);
            options.Remove(gesture);
            ((JObject)document["gestures"]).Remove(gesture);
            ((JObject)document["options"])?.Remove(gesture);
        }

        /// <summary>This pack if the file has not changed since it was read or saved, as parsing takes frames.</summary>
        public PackFile Reread(string path)
        {
            var text = File.ReadAllText(path);
            var found = text == fileText ? this : Parse(text);
            found.fileText = text;
            return found;
        }

        public string ToJson()
        {
            document.Remove("end");
            document["end"] = "end";
            return document.ToString(Formatting.Indented) + "\n";
        }

        /// <summary>The file is replaced in one step, so a failure leaves the old one whole.</summary>
        public void Save(string path)
        {
            string draft = path + ".tmp", text = ToJson();
            fileText = null;
            Directory.CreateDirectory(Path.GetDirectoryName(Path.GetFullPath(path)));
            try
            {
                File.WriteAllText(draft, text);
                if (File.Exists(path)) File.Replace(draft, path, null);
                else File.Move(draft, path);
                fileText = text;
            }
            finally { File.Delete(draft); }
        }

        void Take(string gesture, Samples example)
        {
            Fitting(example);
            if (!examples.ContainsKey(gesture))
            {
                Gestures.Add(gesture);
                examples[gesture] = new List<Samples>();
            }
            examples[gesture].Add(example);
        }

        Samples Fitting(Samples example)
        {
            if (Dimensions != 0 && Dimensions != example.Dimensions) throw new InvalidDataException($"An example does not have the pack's {Dimensions} coordinates.");
            Dimensions = example.Dimensions;
            return example;
        }

        static T Known<T>(Dictionary<string, T> table, string word)
        {
            if (word == null || !table.ContainsKey(word)) throw new InvalidDataException($"\"{word}\" is none of {string.Join(", ", table.Keys)}.");
            return table[word];
        }
    }
}
